#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "common/text/error.h"
#include "test/unit/random_profile.h"

#include <gtest/gtest.h>

namespace tickwood {
namespace {

std::string errorFor(std::string_view bytes) {
  try {
    decodeProfile(bytes);
  } catch (const Error &error) {
    return error.what();
  }
  return "";
}

TEST(ProfileFile, KeepsEverything) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    const Profile profile = randomProfile(random, seed);
    EXPECT_TRUE(decodeProfile(encodeProfile(profile)) == profile) << "seed " << seed;
  }
}

TEST(ProfileFile, LetsAnAppendedPartReplaceItsProcess) {
  std::mt19937 random(1);
  Profile profile = randomProfile(random, 0);
  const std::string parts =
      encodePart(profile, PartContent::Totals) + encodePart(profile, PartContent::Detail);
  const std::string file = encodeFileHeader(parts.size()) + parts;
  EXPECT_TRUE(decodeProfile(file) == profile);

  profile.processes.front().wallTime = 100;
  const Profile revised = decodeProfile(file + encodePart(profile, PartContent::Processes));
  EXPECT_EQ(revised.processes.size(), 1U);
  EXPECT_EQ(revised.totals.wallTime.max, 100);
}

/// A job's file, and where each rank's detail starts and the last one ends.
struct JobFile {
  explicit JobFile(std::uint32_t ranks) {
    std::mt19937 random(ranks);
    std::vector<std::string> details;
    for (std::uint32_t rank = 0; rank < ranks; ++rank) {
      const Profile profile = randomProfile(random, rank);
      details.push_back(encodePart(profile, PartContent::Detail));
      addProcesses(whole, profile);
    }
    computeTotals(whole);
    bytes = encodeFileHeader(0) + encodePart(whole, PartContent::Totals);
    for (const std::string &detail : details) {
      starts.push_back(bytes.size());
      bytes += detail;
    }
    starts.push_back(bytes.size());
    const std::size_t headerSize = encodeFileHeader(0).size();
    bytes.replace(0, headerSize, encodeFileHeader(bytes.size() - headerSize));
  }

  Profile whole;
  std::string bytes;
  std::vector<std::size_t> starts;
};

TEST(ProfileFile, LosesOnlyTheRankThatIsDamaged) {
  const JobFile job(4);
  std::vector<ProcessDetail> others = job.whole.processes;
  others.erase(others.begin() + 1);
  // Every byte of the part's header, and some of the rest.
  for (std::size_t at = job.starts[1]; at < job.starts[2]; at += at < job.starts[1] + 16 ? 1 : 97) {
    std::string changed = job.bytes;
    changed[at] ^= 0x10;
    std::string damage;
    const Profile profile = decodeProfile(changed, &damage);
    ASSERT_EQ(damage, "the profile is damaged; left out 1 of the 4 ranks: 1") << at;
    ASSERT_TRUE(profile.processes == others && profile.totals.ranks == 3) << at;
    ASSERT_NE(errorFor(changed), "");
  }
}

TEST(ProfileFile, SaysWhatADamagedJobHasLost) {
  const JobFile job(8);
  const auto damageOf = [](std::string_view bytes) {
    std::string damage;
    decodeProfile(bytes, &damage);
    return damage;
  };
  EXPECT_EQ(damageOf(job.bytes), "");

  std::string zeroed = job.bytes;
  std::fill(&zeroed[job.starts[2] + 20], &zeroed[job.starts[4] + 20], 0);
  std::fill_n(&zeroed[job.starts[7]], 20, 0);
  EXPECT_EQ(damageOf(zeroed), "the profile is damaged; left out 4 of the 8 ranks: 2-4, 7");
  EXPECT_EQ(damageOf(job.bytes.substr(0, job.bytes.size() - 5)),
            "the profile is cut short: 5 bytes are missing; left out 1 of the 8 ranks: 7");
  EXPECT_TRUE(damageOf(job.bytes.substr(0, job.starts[7])).ends_with("8 ranks: 7"));
  EXPECT_TRUE(damageOf(job.bytes.substr(0, job.starts[0] + 3)).ends_with("kept the totals"));
  EXPECT_TRUE(damageOf(job.bytes + "torn").ends_with("after MPI_Finalize may be left out"));
  EXPECT_THROW(damageOf(job.bytes.substr(0, job.starts[0] - 1)), Error);
}

TEST(ProfileFile, NamesWhatIsWrongWithAFile) {
  std::mt19937 random(2);
  const std::string file = encodeProfile(randomProfile(random, 0));
  EXPECT_EQ(errorFor(""), "the file is empty");
  EXPECT_EQ(errorFor("#!/bin/sh\n"), "not a Tickwood profile");
  for (std::size_t size = 1; size < file.size(); ++size)
    ASSERT_TRUE(errorFor(file.substr(0, size)).starts_with("the profile is cut short")) << size;

  std::string changed = file;
  changed.back() ^= 1;
  EXPECT_EQ(errorFor(changed), "the profile is corrupt: a checksum does not match");
  changed[8] = 99;
  EXPECT_TRUE(errorFor(changed).starts_with("the profile has format version 99"));
}

} // namespace
} // namespace tickwood
