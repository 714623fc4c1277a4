# The default study. Every key is described in docs/config.md.
# A number may also be a list, [1, 2, 3], or a range, {from: 0.01, to: 1, steps: 5, scale: log}.
# Lists and ranges combine as a grid.
format: 1
seed: 2014

# These apply to every series. An experiment or a signal may set its own.
length: 12000        # 100 values for each of the 5! patterns
word_length: 5
delay: 1
train_fraction: 0.9  # the rest is forecast one step ahead
models: [random_walk, naive, arima, lma, ar, local_linear]  # the paper's four come first

# Changing an experiment reruns only its own jobs. A signal's system is its name, unless `system` says otherwise.
experiments:
  # Fifteen runs of each signal, as in the paper.
  headline:
    realisations: 15
    signals:
      cosine:
      tones:
      quasi_periodic:
      white_noise:
      ar:
      arima:
      random_walk:
      integrated_walk:
      logistic:
      henon:
      lorenz:
      rossler:
      regimes: {realisations: 3}

  # Routes to chaos, and one flow seen at many sampling steps.
  dynamics:
    signals:
      logistic_r: {system: logistic, parameters: {r: {from: 3.4, to: 4, steps: 61}}}
      henon_a: {system: henon, parameters: {a: {from: 1, to: 1.4, steps: 41}}}
      lorenz_rho: {system: lorenz, parameters: {rho: {from: 25, to: 175, steps: 31}}}
      rossler_c: {system: rossler, parameters: {c: {from: 2.5, to: 10, steps: 31}}}
      lorenz_step: {system: lorenz, parameters: {sampling_step: {from: 0.01, to: 0.5, steps: 10, scale: log}}}
      rossler_step: {system: rossler, parameters: {sampling_step: {from: 0.08, to: 2, steps: 10, scale: log}}}

  # Observation noise, as a multiple of the signal's standard deviation.
  noise:
    noise: {from: 0.003, to: 3, steps: 10, scale: log}
    realisations: 2
    signals: [cosine, quasi_periodic, logistic, henon, lorenz, rossler, ar]

  # Processes driven by noise, where the least possible error is known.
  stochastic:
    realisations: 2
    signals:
      ar_phi: {system: ar, parameters: {phi: {from: -0.9, to: 0.9, steps: 10}}}
      ar_lag: {system: ar, parameters: {lag: [2, 3, 6, 12, 24]}}
      damped_cycle: {system: ar, parameters: {phi: {from: 0, to: 1.75, steps: 8}, phi2: -0.9}}
      ma_theta: {system: ma, parameters: {theta: {from: -0.9, to: 0.9, steps: 10}}}
      threshold_ar: {parameters: {lag: [1, 2, 3, 6, 12]}}
      sine_ar: {parameters: {gain: {from: 1.5, to: 6, steps: 4}, lag: [1, 3, 6]}}

  # Public records from statsmodels. All are too short for word length 5, so they are shown but not fitted.
  real:
    signals: [sunspots, co2, el_nino, nile]

# Your own files, relative to this one. They are read as `predictability assess` reads them.
# data:
#   sales: {path: sales.csv, time: month, values: [units]}

# The report's section on word length. Remove the key to leave the section out.
word_length_scan:
  word_lengths: [3, 4, 5, 6, 7, 8]
  delays: [1, 2, 4, 8]
  lengths: [100, 300, 1000, 3000, 12000, 30000, 100000]

# The report's section on where linear models stop.
box_jenkins: true

# Series in one job. By default it follows from their length. It changes no result.
# batch_size: 100
