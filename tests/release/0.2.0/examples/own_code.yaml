# A generator and a forecaster from own_code.py, which is found beside this file.
length: 2400
word_length: 4
models:
  random_walk:
  arima:
  lma:
  smoothing: {function: "own_code:exponential_smoothing", alpha: [0.3, 0.9]}

experiments:
  ricker:
    system: "own_code:ricker"
    parameters: {growth: {from: 2.2, to: 3.4, steps: 7}}
