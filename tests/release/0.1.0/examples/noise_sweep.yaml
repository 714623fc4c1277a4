# How observation noise hides chaos, at two sampling steps and with ARIMA refitted or not.
length: 6000
word_length: 4
models:
  random_walk:
  naive:
  lma:
  arima: {refit_every: [null, 200]}

experiments:
  noisy_lorenz:
    system: lorenz
    parameters: {sampling_step: [0.02, 0.1]}
    noise: {from: 0.001, to: 1, steps: 7, scale: log}
    realisations: 2
