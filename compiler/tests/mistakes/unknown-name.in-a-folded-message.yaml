inputs:
  amount: u64
  bps: 0..10000
checks:
  size:
    - verdict: pass
      message: >-
        The amount is {amount}, and the rate
        is {bsp}.
