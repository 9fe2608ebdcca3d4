inputs:
  bps: {type: 0..10000, default: 20000}
