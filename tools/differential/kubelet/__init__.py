"""Our verdicts on a kubelet's settings beside what the real kubelet does with our files."""
