from tests.fuzz import replay


class Seeds(replay.ReplayTest):
    def test_are_read_and_their_mutations_give_only_errors(self):
        for target, seeds in self.seeds.items():
            for number, seed in enumerate(seeds):
                with self.subTest(target=target, seed=number):
                    self.assertEqual(self.outcome(target, seed, mutations=12), "ok")

    def test_checksums_are_repaired(self):
        for target in "checkpoint", "side_file":
            self.assertEqual(self.outcome(target, self.seeds[target][0][:-8] + bytes(8)), "ok")
