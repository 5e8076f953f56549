#include "common/format/profile_file.h"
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
