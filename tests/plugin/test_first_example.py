def test_r_has_started_before_hypothesis_times_an_example(pytester):
    pytester.makefile(".R", s="x = 1")
    pytester.makepyfile(
        """
        from hypothesis import given
        from rparity import RScript
        from rparity.runners import process

        script = RScript("s.R")

        def test_ready():
            assert [worker.greeting for worker in process._running] == ["ready"]
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
