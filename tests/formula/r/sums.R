# Writes R's design matrix for each formula in formulas.txt, on the rows of rows.csv. Run it in this folder.
# A column's sums over 1, the row's number and its square stand for the column.
invisible(Sys.setlocale("LC_COLLATE", "C"))
library(splines)
rows <- read.csv("rows.csv")
probes <- outer(seq_len(nrow(rows)) / nrow(rows), 0:2, "^")
found <- lapply(readLines("formulas.txt"), function(text) {
  formula <- as.formula(paste("~", text))
  matrix <- model.matrix(formula, model.frame(formula, rows, drop.unused.levels = TRUE, na.action = na.fail))
  sums <- signif(crossprod(matrix, probes), 12)
  data.frame(formula = text, column = colnames(matrix), s0 = sums[, 1], s1 = sums[, 2], s2 = sums[, 3])
})
found <- do.call(rbind, found)
write.csv(found[found$column != "(Intercept)", ], "sums.csv", row.names = FALSE)
