"""The Spack recipe. It builds a checkout, with `spack dev-build tickwood@0.1.0`."""

from spack.package import depends_on, variant, version  # type: ignore[import]
from spack_repo.builtin.build_systems.cmake import CMakePackage  # type: ignore[import]


class Tickwood(CMakePackage):  # type: ignore[misc]
    """Profiler for C, C++ and Fortran programs, serial, threaded or MPI."""

    version("0.1.0")

    variant("mpi", default=True, description="Profile MPI programs")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("llvm@19:22 +clang +lld +link_llvm_dylib", type=("build", "link", "run"))
    depends_on("mpi", when="+mpi")
    depends_on("cli11")
    depends_on("elfutils")
    depends_on("fmt")
    depends_on("otf2")
    depends_on("protozero")
    depends_on("pugixml")
    depends_on("rapidjson")
    depends_on("xxhash")
    depends_on("zlib-api")

    def cmake_args(self) -> list[str]:
        return [
            self.define("LLVM_DIR", self.spec["llvm"].prefix.lib.cmake.llvm),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_MPI", self.spec.satisfies("~mpi")),
        ]
