"""After each complete run our objects equal the config's, and nothing else was touched."""

from tests.real.apply_walk import walk


def test_random_configs_by_apply_by_the_pipe_and_by_killed_runs(start_control_plane, tmp_path):
    walk(start_control_plane(), tmp_path, 1, ["apply", "pipe", "pipe", "kill", "kill"])
