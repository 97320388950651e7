# Reports what system calls do not show: variables asked for, the clock, and draws with no seed.
# nolint start: object_usage_linter.

# By package, the functions that read the clock or the system's entropy.
chance_functions <- list(
  base = c(Sys.time = "clock", Sys.Date = "clock", date = "clock", proc.time = "clock",
           system.time = "clock"),
  lubridate = c(now = "clock", today = "clock"),
  tictoc = c(toc = "clock"),
  uuid = c(UUIDgenerate = "draw")
)

# Whether this frame runs a chunk or a sourced file, and not a package.
is_authors <- function(frame) identical(topenv(frame), globalenv())

report_chance <- function(source, line = state$line) {
  invisible(ask("chance", source = source, line = line))
}

# Calls `action` on a package's namespace once it is loaded.
when_loaded <- function(package, action) {
  if (isNamespaceLoaded(package)) action(asNamespace(package))
  setHook(packageEvent(package, "onLoad"), \(...) action(asNamespace(package)))
}

reporting <- function(real, source) {
  force(real)
  force(source)
  function(...) {
    if (is_authors(parent.frame()) && is.null(state$reported[[source]])) {
      state$reported[[source]] <- TRUE
      report_chance(source)
    }
    real(...)
  }
}

watch_functions <- function(package, sources) {
  when_loaded(package, function(namespace) {
    for (name in names(sources)) {
      replace_in(namespace, name, reporting(namespace[[name]], sources[[name]]))
    }
  })
}

random_state <- function() get0(".Random.seed", globalenv(), inherits = FALSE)

# Reports any draw, since the last call, that no seed came before.
check_draws <- function() {
  if (is.null(random_state())) {
    set_first_seed()
  } else if (identical(random_state(), state$first_seed)) {
    # As after withr::with_seed, which puts back the state that it found.
    state$is_seeded <- FALSE
  } else if (!state$is_seeded) {
    state$is_seeded <- TRUE
    report_chance("draw", line = 1)
  }
}

# R has no random state before its first draw. This makes one, so that a draw shows as a change.
set_first_seed <- function() {
  state$set_seed(NULL)
  state$first_seed <- random_state()
  state$is_seeded <- FALSE
}

watch_seeds <- function() {
  state$set_seed <- base::set.seed
  set_first_seed()
  replace_in(baseenv(), "set.seed", function(seed, ...) {
    force(seed)
    check_draws()
    state$set_seed(shifted_seed(seed), ...)
    state$is_seeded <- !is.null(seed)
    invisible()
  })
}

# mclapply removes the seed in each worker, unless the generator is L'Ecuyer's.
watch_workers <- function(parallel) {
  set_stream <- parallel$mc.set.stream
  send <- parallel$sendMaster
  replace_in(parallel, "mc.set.stream", function() {
    set_stream()
    if (is.null(random_state())) set_first_seed()
  })
  replace_in(parallel, "sendMaster", function(what, ...) {
    force(what)
    check_draws()
    send(what, ...)
  })
}

watch_variables <- function() {
  state$look_up <- base::Sys.getenv
  replace_in(baseenv(), "Sys.getenv", function(x = NULL, ...) {
    state$variables <- union(state$variables, x)
    if (is_authors(parent.frame())) {
      for (name in as.character(x)) ask("variable", name = name)
    }
    state$look_up(x, ...)
  })
}

# rmarkdown's `metadata` becomes a promise, which tells the driver when any code first reads it.
watch_metadata <- function() {
  rmarkdown <- asNamespace("rmarkdown")
  unlockBinding("metadata", rmarkdown)
  delayedAssign("metadata", read_front_matter(), assign.env = rmarkdown)
}

read_front_matter <- function() {
  ask("read_front_matter")
  file <- tempfile(fileext = ".md")
  on.exit(unlink(file))
  xfun::write_utf8(c("---", state$front_matter, "---"), file)
  rmarkdown::yaml_front_matter(file)
}

watch_session <- function() {
  state$own_packages <- setdiff(loadedNamespaces(), "base")
  state$reported <- list()
  watch_seeds()
  watch_variables()
  when_loaded("parallel", watch_workers)
  Map(watch_functions, names(chance_functions), chance_functions)
}

values_of <- function(names) state$look_up(names)

packages_loaded <- function() setdiff(loadedNamespaces(), state$own_packages)

variables_asked <- function() as.character(state$variables)
# nolint end
