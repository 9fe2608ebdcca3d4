inputs:
  word: text
values:
  doubled:
    start: {all: word}
    for: round in 1..64
    next: {all: "concat(all, all)"}
