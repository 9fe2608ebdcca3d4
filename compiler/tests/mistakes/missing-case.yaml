inputs:
  amount: u64
values:
  size:
    - {when: amount < 100, then: SMALL}
    - {when: amount > 100, then: LARGE}
