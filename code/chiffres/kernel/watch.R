# What system calls do not show: variables asked for by name, and unseeded draws.
# nolint start: object_usage_linter.

random_state <- function() get0(".Random.seed", globalenv(), inherits = FALSE)

check_draws <- function() {
  if (is.null(random_state())) {
    set_first_seed()
  } else if (identical(random_state(), state$first_seed)) {
    # As after withr::with_seed, which puts back the state that it found.
    state$is_seeded <- FALSE
  } else if (!state$is_seeded) {
    state$is_seeded <- TRUE
    ask("unseeded")
  }
}

set_first_seed <- function() {
  state$set_seed(NULL)
  state$first_seed <- random_state()
  state$is_seeded <- FALSE
}

watch_session <- function() {
  state$plumbing <- setdiff(loadedNamespaces(), "base")
  state$set_seed <- base::set.seed
  set_first_seed()
  replace_in(baseenv(), "set.seed", function(seed, ...) {
    force(seed)
    check_draws()
    state$set_seed(seed, ...)
    state$is_seeded <- !is.null(seed)
    invisible()
  })
  state$look_up <- base::Sys.getenv
  replace_in(baseenv(), "Sys.getenv", function(x = NULL, ...) {
    state$variables <- union(state$variables, x)
    if (!isNamespace(topenv(parent.frame()))) {
      for (name in as.character(x)) ask("variable", name = name)
    }
    state$look_up(x, ...)
  })
  if (isNamespaceLoaded("parallel")) watch_workers()
  setHook(packageEvent("parallel", "onLoad"), \(...) watch_workers())
}

# mclapply removes the seed in each worker, unless the generator is L'Ecuyer's.
watch_workers <- function() {
  namespace <- asNamespace("parallel")
  set_stream <- namespace$mc.set.stream
  send <- namespace$sendMaster
  replace_in(namespace, "mc.set.stream", function() {
    set_stream()
    if (is.null(random_state())) set_first_seed()
  })
  replace_in(namespace, "sendMaster", function(what, ...) {
    force(what)
    check_draws()
    send(what, ...)
  })
}

values_of <- function(names) state$look_up(names)

packages_loaded <- function() setdiff(loadedNamespaces(), state$plumbing)

variables_asked <- function() as.character(state$variables)
# nolint end
