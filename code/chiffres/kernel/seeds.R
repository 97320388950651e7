# For `chiffres seeds`: gives R code other seeds than those that it sets, as seeds.py does.
# nolint start: object_usage_linter.

seeds_per_run <- 2^24

seed_run <- function() state$step$seed_run %||% 0

# The seed for this run. Shifting it again changes nothing, so equal seeds stay equal.
shifted_seed <- function(seed) {
  if (seed_run() == 0 || !is.numeric(seed) || length(seed) != 1 || is.na(seed)) return(seed)
  if (is.null(state$has_reseeded)) {
    state$has_reseeded <- TRUE
    emit("reseeded")
  }
  as.integer(seed %% seeds_per_run + seed_run() * seeds_per_run)
}

# Rewrites each `seed = x` in a call, since compiled packages have generators of their own.
with_shifted_arguments <- function(code) {
  rewrite <- function(call) {
    for (position in seq_along(call)) {
      if (is.call(call[[position]])) call[[position]] <- rewrite(call[[position]])
      if (identical(names(call)[position], "seed")) {
        call[[position]] <- bquote(.chiffres_seed(.(call[[position]])))
      }
    }
    call
  }
  parsed <- if (seed_run() > 0) tryCatch(str2expression(code), error = \(error) NULL)
  if (!length(parsed)) return(code)
  unlist(lapply(rewrite(parsed), deparse, control = "digits17"))
}
# nolint end
