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

# The replication: simulated instructions per cycle of eleven programs, from the recording that comes with the package.
# For your own programs, run `predictability record` and add `path: traces.parquet`.
processor_traces:
  word_length: 4     # a run has 5,000 samples
  models: [random_walk, naive, arima, lma]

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

  # Ten more chaotic systems, so that what is said of the exponent rests on fourteen.
  systems:
    realisations: 3
    signals: [ricker, lozi, ikeda, tinkerbell, duffing, chua, thomas, food_chain, lorenz96, mackey_glass]

  # Coarser sweeps of some of them.
  routes:
    signals:
      ricker_r: {system: ricker, parameters: {r: {from: 2.5, to: 3.4, steps: 10}}}
      lozi_a: {system: lozi, parameters: {a: {from: 1.5, to: 1.72, steps: 6}}}
      ikeda_u: {system: ikeda, parameters: {u: {from: 0.6, to: 0.9, steps: 8}}}
      thomas_b: {system: thomas, parameters: {b: {from: 0.1, to: 0.24, steps: 8}}}
      mackey_glass_tau: {system: mackey_glass, parameters: {tau: {from: 14, to: 29, steps: 6}}}
      duffing_step: {system: duffing, parameters: {sampling_step: {from: 0.1, to: 2, steps: 5, scale: log}}}
      chua_step: {system: chua, parameters: {sampling_step: {from: 0.025, to: 0.5, steps: 5, scale: log}}}
      lorenz96_step: {system: lorenz96, parameters: {sampling_step: {from: 0.02, to: 0.4, steps: 5, scale: log}}}

  # Observation noise, as a multiple of the signal's standard deviation.
  noise:
    noise: {from: 0.003, to: 3, steps: 10, scale: log}
    signals: [cosine, quasi_periodic, logistic, henon, lorenz, rossler, ar]

  # Processes driven by noise, where the least possible error is known.
  stochastic:
    signals:
      ar_phi: {system: ar, parameters: {phi: {from: -0.9, to: 0.9, steps: 10}}}
      ar_lag: {system: ar, parameters: {lag: [2, 3, 6, 12, 24]}}
      damped_cycle: {system: ar, parameters: {phi: {from: 0, to: 1.75, steps: 8}, phi2: -0.9}}
      ma_theta: {system: ma, parameters: {theta: {from: -0.9, to: 0.9, steps: 10}}}
      threshold_ar: {parameters: {lag: [1, 2, 3, 6, 12]}}
      sine_ar: {parameters: {gain: {from: 1.5, to: 6, steps: 4}, lag: [1, 3, 6]}}

  # Public records from statsmodels. They are shown, and not fitted.
  real:
    signals: [sunspots, co2, el_nino, nile]

# Your own files, relative to this one. They are read as `predictability assess` reads them.
# data:
#   sales: {path: sales.csv, time: month, values: [units]}

# The report's section on the M1, M3 and tourism competitions.
public_series: {per_collection: 60}

# The report's section on word length. Remove the key to leave the section out.
word_length_scan:
  word_lengths: [3, 4, 5, 6, 7, 8]
  delays: [1, 2, 4, 8]
  lengths: [100, 300, 1000, 3000, 12000, 30000, 100000]

# The report's section on where linear models stop.
box_jenkins: true

# Series in one job. By default it follows from their length. It changes no result.
# batch_size: 100
