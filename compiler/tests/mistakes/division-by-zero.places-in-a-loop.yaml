inputs: {days: {type: list of u8, min: 2}}
values:
  room:
    start: {rate: 1, width: 1}
    for: day in days
    next: {rate: "places(rate, 12)", width: len(text(rate))}
    is: floor(60 / (14 - width))
