"""One case of each kind of fault that the fuzzer has found."""

import re

from tests.fuzz import replay


class Findings(replay.ReplayTest):
    def test_a_recordings_count_that_is_no_whole_number_is_refused(self):
        seed = next(one for one in self.seeds["recording"] if b'"title":"cut"' in one)
        for place in rb'(?<="triangles":\[)\d+', rb'(?<="vertices":)\d+':
            for number in b"1e308", b"0.5", b"-1", b"4294967296":
                spoilt = re.sub(place, number, seed, count=1)
                self.assertIn("do not fit its description", self.outcome("recording", spoilt))

    def test_a_negative_count_that_wraps_to_the_size_of_a_frame_is_refused(self):
        for seed in self.seeds["recording"][1:]:
            for count in re.finditer(rb'(?<="vertices":)\d+', seed):
                for number in b"-1", b"-2":
                    spoilt = seed[: count.start()] + number + seed[count.end() :]
                    self.assertIn("do not fit its description", self.outcome("recording", spoilt))
