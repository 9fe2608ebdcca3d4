inputs:
  amount: u64
values:
  rate:
    - {when: amount > 100, then: 2}
    - {when: amount > 1000, then: 1}
    - {otherwise: 3}
