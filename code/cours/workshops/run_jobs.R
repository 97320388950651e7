# The R process of trials.py. Its arguments: trial.R, the file of jobs, the file to write.
# Each trial empties the global environment, so nothing is kept there.
local({
  paths <- commandArgs(trailingOnly = TRUE)
  trial <- source(paths[1])$value
  reports <- lapply(jsonlite::read_json(paths[2]), function(job) {
    lapply(job$programs, trial, name = job$name, calls = unlist(job$calls))
  })
  jsonlite::write_json(reports, paths[3])
})
