// The numbers that define BC6H and BC7, from the Khronos Data Format Specification.
#pragma once

#include <cstdint>

namespace tessera::bptc {

struct Bc7Mode {
    int subsets, partition_bits, rotation_bits, index_choice_bits;
    int color_bits, alpha_bits;
    /// A lowest bit for all the channels of an end, either for each end or for both of a subset.
    bool has_low_bit_per_end, has_low_bit_per_subset;
    int index_bits, second_index_bits;
};

inline constexpr Bc7Mode bc7_modes[] = {{3, 4, 0, 0, 4, 0, true, false, 3, 0},  {2, 6, 0, 0, 6, 0, false, true, 3, 0},
                                        {3, 6, 0, 0, 5, 0, false, false, 2, 0}, {2, 6, 0, 0, 7, 0, true, false, 2, 0},
                                        {1, 0, 2, 1, 5, 6, false, false, 2, 3}, {1, 0, 2, 0, 7, 8, false, false, 2, 2},
                                        {1, 0, 0, 0, 7, 7, true, false, 4, 0},  {2, 6, 0, 0, 5, 5, true, false, 2, 0}};

/// A channel of one of a BC6H block's four ends.
enum EndChannel : uint8_t { r0, g0, b0, r1, g1, b1, r2, g2, b2, r3, g3, b3, no_channel };

/// The block's next bits go to these bits of a channel, beginning with `first`. A few runs lead downwards.
struct BitRun {
    EndChannel channel = no_channel;
    uint8_t last = 0, first = 0;
};

struct Bc6hMode {
    int number, subsets, end_bits;
    int delta_bits[3];  ///< If there are any, the later ends are differences from the first.
    BitRun runs[23];
};

// clang-format off
inline constexpr Bc6hMode bc6h_modes[] = {
    {0, 2, 10, {5, 5, 5},
     {{g2, 4, 4}, {b2, 4, 4}, {b3, 4, 4}, {r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 4, 0}, {g3, 4, 4}, {g2, 3, 0},
      {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0}, {b3, 2, 2}, {r3, 4, 0},
      {b3, 3, 3}}},
    {1, 2, 7, {6, 6, 6},
     {{g2, 5, 5}, {g3, 4, 4}, {g3, 5, 5}, {r0, 6, 0}, {b3, 0, 0}, {b3, 1, 1}, {b2, 4, 4}, {g0, 6, 0}, {b2, 5, 5},
      {b3, 2, 2}, {g2, 4, 4}, {b0, 6, 0}, {b3, 3, 3}, {b3, 5, 5}, {b3, 4, 4}, {r1, 5, 0}, {g2, 3, 0}, {g1, 5, 0},
      {g3, 3, 0}, {b1, 5, 0}, {b2, 3, 0}, {r2, 5, 0}, {r3, 5, 0}}},
    {2, 2, 11, {5, 4, 4},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 4, 0}, {r0, 10, 10}, {g2, 3, 0}, {g1, 3, 0}, {g0, 10, 10},
      {b3, 0, 0}, {g3, 3, 0}, {b1, 3, 0}, {b0, 10, 10}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0}, {b3, 2, 2}, {r3, 4, 0},
      {b3, 3, 3}}},
    {6, 2, 11, {4, 5, 4},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 3, 0}, {r0, 10, 10}, {g3, 4, 4}, {g2, 3, 0}, {g1, 4, 0},
      {g0, 10, 10}, {g3, 3, 0}, {b1, 3, 0}, {b0, 10, 10}, {b3, 1, 1}, {b2, 3, 0}, {r2, 3, 0}, {b3, 0, 0},
      {b3, 2, 2}, {r3, 3, 0}, {g2, 4, 4}, {b3, 3, 3}}},
    {10, 2, 11, {4, 4, 5},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 3, 0}, {r0, 10, 10}, {b2, 4, 4}, {g2, 3, 0}, {g1, 3, 0},
      {g0, 10, 10}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b0, 10, 10}, {b2, 3, 0}, {r2, 3, 0}, {b3, 1, 1},
      {b3, 2, 2}, {r3, 3, 0}, {b3, 4, 4}, {b3, 3, 3}}},
    {14, 2, 9, {5, 5, 5},
     {{r0, 8, 0}, {b2, 4, 4}, {g0, 8, 0}, {g2, 4, 4}, {b0, 8, 0}, {b3, 4, 4}, {r1, 4, 0}, {g3, 4, 4}, {g2, 3, 0},
      {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0}, {b3, 2, 2}, {r3, 4, 0},
      {b3, 3, 3}}},
    {18, 2, 8, {6, 5, 5},
     {{r0, 7, 0}, {g3, 4, 4}, {b2, 4, 4}, {g0, 7, 0}, {b3, 2, 2}, {g2, 4, 4}, {b0, 7, 0}, {b3, 3, 3}, {b3, 4, 4},
      {r1, 5, 0}, {g2, 3, 0}, {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1}, {b2, 3, 0}, {r2, 5, 0},
      {r3, 5, 0}}},
    {22, 2, 8, {5, 6, 5},
     {{r0, 7, 0}, {b3, 0, 0}, {b2, 4, 4}, {g0, 7, 0}, {g2, 5, 5}, {g2, 4, 4}, {b0, 7, 0}, {g3, 5, 5}, {b3, 4, 4},
      {r1, 4, 0}, {g3, 4, 4}, {g2, 3, 0}, {g1, 5, 0}, {g3, 3, 0}, {b1, 4, 0}, {b3, 1, 1}, {b2, 3, 0}, {r2, 4, 0},
      {b3, 2, 2}, {r3, 4, 0}, {b3, 3, 3}}},
    {26, 2, 8, {5, 5, 6},
     {{r0, 7, 0}, {b3, 1, 1}, {b2, 4, 4}, {g0, 7, 0}, {b2, 5, 5}, {g2, 4, 4}, {b0, 7, 0}, {b3, 5, 5}, {b3, 4, 4},
      {r1, 4, 0}, {g3, 4, 4}, {g2, 3, 0}, {g1, 4, 0}, {b3, 0, 0}, {g3, 3, 0}, {b1, 5, 0}, {b2, 3, 0}, {r2, 4, 0},
      {b3, 2, 2}, {r3, 4, 0}, {b3, 3, 3}}},
    {30, 2, 6, {0, 0, 0},
     {{r0, 5, 0}, {g3, 4, 4}, {b3, 0, 0}, {b3, 1, 1}, {b2, 4, 4}, {g0, 5, 0}, {g2, 5, 5}, {b2, 5, 5}, {b3, 2, 2},
      {g2, 4, 4}, {b0, 5, 0}, {g3, 5, 5}, {b3, 3, 3}, {b3, 5, 5}, {b3, 4, 4}, {r1, 5, 0}, {g2, 3, 0}, {g1, 5, 0},
      {g3, 3, 0}, {b1, 5, 0}, {b2, 3, 0}, {r2, 5, 0}, {r3, 5, 0}}},
    {3, 1, 10, {0, 0, 0},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 9, 0}, {g1, 9, 0}, {b1, 9, 0}}},
    {7, 1, 11, {9, 9, 9},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 8, 0}, {r0, 10, 10}, {g1, 8, 0}, {g0, 10, 10}, {b1, 8, 0},
      {b0, 10, 10}}},
    {11, 1, 12, {8, 8, 8},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 7, 0}, {r0, 10, 11}, {g1, 7, 0}, {g0, 10, 11}, {b1, 7, 0},
      {b0, 10, 11}}},
    {15, 1, 16, {4, 4, 4},
     {{r0, 9, 0}, {g0, 9, 0}, {b0, 9, 0}, {r1, 3, 0}, {r0, 10, 15}, {g1, 3, 0}, {g0, 10, 15}, {b1, 3, 0},
      {b0, 10, 15}}},
};

// A partition puts each texel of a block, row by row, into subset a, b or c. A capital marks the subset's anchor: the
// texel whose index is stored without its highest bit, which is 0.
inline constexpr char one_subset[] = "Aaaaaaaaaaaaaaaa";
inline constexpr char two_subsets[64][17] = {
    "AabbaabbaabbaabB", "AaabaaabaaabaaaB", "AbbbabbbabbbabbB", "AaabaabbaabbabbB",
    "AaaaaaabaaabaabB", "AabbabbbabbbbbbB", "AaabaabbabbbbbbB", "AaaaaaabaabbabbB",
    "AaaaaaaaaaabaabB", "AabbabbbbbbbbbbB", "AaaaaaababbbbbbB", "AaaaaaaaaaababbB",
    "AaababbbbbbbbbbB", "AaaaaaaabbbbbbbB", "AaaabbbbbbbbbbbB", "AaaaaaaaaaaabbbB",
    "AaaabaaabbbabbbB", "AbBbaaabaaaaaaaa", "AaaaaaaaBaaabbba", "AbBbaabbaaabaaaa",
    "AaBbaaabaaaaaaaa", "AaaabaaaBbaabbba", "AaaaaaaaBaaabbaa", "AbbbaabbaabbaaaB",
    "AaBbaaabaaabaaaa", "AaaabaaaBaaabbaa", "AbBaabbaabbaabba", "AaBbabbaabbabbaa",
    "AaababbbBbbabaaa", "AaaabbbbBbbbaaaa", "AbBbaaabbaaabbba", "AaBbbaabbaabbbaa",
    "AbababababababaB", "AaaabbbbaaaabbbB", "AbabbaBaababbaba", "AabbaabbBbaabbaa",
    "AaBbbbaaaabbbbaa", "AbabababBabababa", "AbbabaababbabaaB", "AbabbabababaabaB",
    "AbBbaabbbbaabbba", "AaabaabbBbaabaaa", "AaBbaabaabaabbaa", "AaBbbabbbbabbbaa",
    "AbBabaabbaababba", "AabbbbaabbaaaabB", "AbbaabbabaabbaaB", "AaaaabBaabbaaaaa",
    "AbaabbBaabaaaaaa", "AaBaabbbaabaaaaa", "AaaaaaBaabbbaaba", "AaaaabaaBbbaabaa",
    "AbbabbaabaabaabB", "AabbabbabbaabaaB", "AbBaaabbbaabbbaa", "AaBbbaabbbaaabba",
    "AbbabbaabbaabaaB", "AbbaaabbaabbbaaB", "AbbbbbbabaaaaaaB", "AaabbaaabbbaabbB",
    "AaaabbbbaabbaabB", "AaBbaabbbbbbaaaa", "AaBaaababbbabbba", "AbaaabaaabbbabbB"};
inline constexpr char three_subsets[64][17] = {
    "AabBaabbaccbcccC", "AaaBaabbCcbbcccb", "AaaacaabCcbbccbB", "AccCaaccaabbabbB",
    "AaaaaaaaBbccbbcC", "AabBaabbaaccaacC", "AacCaaccbbbbbbbB", "AabbaabbCcbbccbB",
    "AaaaaaaaBbbbcccC", "AaaabbbbBbbbcccC", "AaaabbBbcccccccC", "AabcaaBcaabcaabC",
    "AbbcabBcabbcabbC", "AbccaBccabccabcC", "AabBabbcbbccbccC", "AabBcaabCcaaccca",
    "AaaBaabbabbcbbcC", "AbbBaabbCaabccaa", "AaaabbccBbccbbcC", "AacCaaccaaccbbbB",
    "AbbBabbbacccaccC", "AaaBaaabCccbcccb", "AaaaaaBbabccabcC", "AaaabbaaCcBaccba",
    "AbcCaBccaabbaaaa", "AabcaabcBbcccccC", "AbbabcCbBccbabba", "AaaaabBabcCbbccb",
    "AaccbbacBbacaacC", "AbbaaBbacaaccccC", "AabbabccabCcaabB", "AaaacaaaCcbbcccB",
    "AaaaaaacBbccbccC", "AccCaaccaabcaabB", "AabBaabcaaccaccC", "AbcaaBcaabCaabca",
    "AaaabbBbccCcaaaa", "AbcabcabCaBcabca", "AbcacabcBCababca", "AabbccaabbCcaabB",
    "AabbbbCcccaaaabB", "AbaBababcccccccC", "AaaaaaaaCbcbcbcB", "AaccbBccaaccbbcC",
    "AacCaabbaaccaabB", "AccabcCbaccabccB", "AbabccCcccccabaB", "AaaacbcbCbcbcbcB",
    "AbaBababababcccC", "AccCabbbacccabbB", "AaacbBbcaaacbbbC", "AaaacBbccbbccbbC",
    "AcccaBbbabbbaccC", "AaacbbbcBbbcaaaC", "AbbaaBbaabbacccC", "AaaaaaaacbBccbbC",
    "AbbaaBbacccccccC", "AaccaabbaaBbaacC", "AaccbbccBbccaacC", "AaaaaaaaaaaacBbC",
    "AaaCaaabaaacaaaB", "AcccbcccacccBccC", "AbaBcccccccccccC", "AbbBcabbCcabccca"};
// clang-format on

}  // namespace tessera::bptc
