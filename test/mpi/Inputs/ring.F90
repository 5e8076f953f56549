program ring
#if defined(F08)
  use mpi_f08
  type(MPI_Request) :: request
#elif defined(MODULE)
  use mpi
  integer :: request
#else
  include 'mpif.h'
  integer :: request
#endif
  integer :: rank, error
  double precision :: sent(10) = 0, received(10)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Irecv(received, 10, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, request, error)
  call MPI_Send(sent, 3, MPI_DOUBLE_PRECISION, 1 - rank, 0, MPI_COMM_WORLD, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, received, 2, MPI_DOUBLE_PRECISION, &
                     MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
