# The tags that kubeadm pulls, by the first minor that has each. CoreDNS's are in the releases of its addon.
# A patch release can raise etcd's. Those of the minors in tools/testbed are from the patch that is named there.
etcd:
  "1.16": 3.3.15-0
  "1.17": 3.4.3-0
  "1.19": 3.4.13-0
  "1.22": 3.5.0-0
  "1.23": 3.5.1-0
  "1.24": 3.5.3-0
  "1.25": 3.5.4-0
  "1.26": 3.5.6-0
  "1.27": 3.5.7-0
  "1.28": 3.5.9-0
  "1.29": 3.5.12-0
  "1.31": 3.5.15-0
  "1.32": 3.5.16-0
  "1.33": 3.5.21-0
  "1.34": 3.6.5-0
  "1.35": 3.6.6-0
  "1.36": 3.6.8-0
  "1.37": 3.7.0-0
pause:
  "1.16": "3.1"
  "1.18": "3.2"
  "1.21": 3.4.1
  "1.22": "3.5"
  "1.23": "3.6"
  "1.24": "3.7"
  "1.25": "3.8"
  "1.26": "3.9"
  "1.31": "3.10"
  "1.34": 3.10.1
  "1.36": 3.10.2
