inputs: {rate: 0.00..9.99}
constants: {bands: {5.5: low, 5.50: high}}
values:
  band: bands[rate] otherwise 'none'
