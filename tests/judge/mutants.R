# Every small slip in R solutions, made on their syntax trees. See mutants.py.
# Reads a JSON list of solutions, and prints for each its mutants, as [description, program].

comparisons <- c("<", "<=", ">", ">=", "==", "!=")
arithmetic <- c("+", "-", "*", "/", "%/%", "%%", "^")
# Each may be written for another of its family.
families <- list(
  comparisons,
  arithmetic,
  c("&", "|", "&&", "xor"),
  c("%in%", "=="),
  c("sum", "mean", "min", "max", "median", "prod", "length"),
  c("log", "log2", "log10", "log1p", "exp", "sqrt", "abs"),
  c("order", "sort", "rank"),
  c("unique", "sort", "rev")
)
ordered_arguments <- c("-", "/", "%%", "^", "%in%", "match", "c", "ifelse", ":")
associative <- c("+ +", "+ -", "* *", "* /")

text_of <- function(node) gsub(" +", " ", deparse1(node))

head_of <- function(node) if (is.call(node)) as.character(node[[1]]) else ""

is_arithmetic <- function(node) head_of(node) %in% arithmetic && length(node) == 3

unbracketed <- function(node) if (head_of(node) == "(") node[[2]] else node

with_part <- function(node, at, part) {
  node[[at]] <- part
  node
}

swapped <- function(at, node) with_part(with_part(node, at, node[[at + 1]]), at + 1, node[[at]])

# A bracket that is forgotten, or that closes too late.
regrouped <- function(node) {
  operator <- head_of(node)
  left <- unbracketed(node[[2]])
  right <- unbracketed(node[[3]])
  c(
    if (is_arithmetic(left) && !paste(head_of(left), operator) %in% associative) {
      call(head_of(left), left[[2]], call(operator, left[[3]], right))
    },
    if (is_arithmetic(right) && !paste(operator, head_of(right)) %in% associative) {
      call(head_of(right), call(operator, left, right[[2]]), right[[3]])
    }
  )
}

slips_of_call <- function(node) {
  name <- head_of(node)
  arguments <- as.list(node)[-1]
  if (name %in% c("{", "(", "for", "function")) return(list())
  if (name == "<-") return(list(quote(invisible())))
  if (name == "if") return(c(arguments[-1], swapped(3, node)))
  if (name == "-" && length(arguments) == 1) return(arguments)
  others <- setdiff(unlist(Filter(function(family) name %in% family, families)), name)
  c(
    lapply(others, function(other) with_part(node, 1, as.name(other))),
    if (!name %in% comparisons) arguments,
    if (name %in% ordered_arguments) lapply(seq_along(arguments)[-1], swapped, node),
    if (is_arithmetic(node)) regrouped(node),
    if (name == ":") lapply(c("+", "-"), function(by) with_part(node, 3, call(by, node[[3]], 1)))
  )
}

# What may stand in place of the node.
slips <- function(node, variables) {
  if (is.numeric(node)) return(as.list(setdiff(c(node + c(1, -1, 0.1, -0.1), 0), node)))
  if (is.call(node)) return(slips_of_call(node))
  if (!text_of(node) %in% variables) return(list())
  lapply(setdiff(variables, text_of(node)), as.name)
}

# Each mutant of `parent` that changes something inside it, as list(description, tree).
within_node <- function(parent, variables) {
  places <- switch(head_of(parent), "<-" = 3, "function" = 3, "for" = 3:4, seq_along(parent)[-1])
  found <- list()
  for (at in places) {
    node <- parent[[at]]
    for (slip in slips(node, variables)) {
      tree <- with_part(parent, at, slip)
      # A name or a number alone would not say where the change is.
      shown <- if (is.call(node)) list(node, slip) else list(parent, tree)
      found <- c(found, list(list(paste(text_of(shown[[1]]), "\u2192", text_of(shown[[2]])), tree)))
    }
    inner <- if (is.call(node)) within_node(node, variables)
    found <- c(found, lapply(inner, function(m) list(m[[1]], with_part(parent, at, m[[2]]))))
  }
  found
}

mutants <- function(solution) {
  tree <- str2lang(solution)
  lapply(within_node(tree[[3]], all.vars(tree[[3]])), function(mutant) {
    c(mutant[[1]], deparse1(with_part(tree, 3, mutant[[2]]), collapse = "\n"))
  })
}

solutions <- jsonlite::fromJSON(readLines(file("stdin"), warn = FALSE))
writeLines(jsonlite::toJSON(lapply(solutions, mutants)), useBytes = TRUE)
