# The R side of speed.py.
#
#   Rscript speed_peers.R rms|proc DATA.csv REPLICATES   prints the CPU seconds of one more replicate
#   Rscript speed_peers.R multinom|polr|cph DATA.csv REPLICATES   the same
#   Rscript speed_peers.R textbook DATA.csv REPLICATES   prints the wall seconds of the loop alone
#   Rscript speed_peers.R versions

arguments <- commandArgs(trailingOnly = TRUE)
thresholds <- (1:100) / 100
few <- 3
set.seed(1)

per_replicate <- function(work, more) {
  cpu <- function(replicates) sum(system.time(work(replicates))[c("user.self", "sys.self")])
  cpu(few)
  (cpu(few + more) - cpu(few)) / more
}

# Refits, and scores each refit on its resample and on the original rows.
time_rms <- function(data, more) {
  fit <- rms::lrm(reformulate(grep("^x", names(data), value = TRUE), "y"), data, x = TRUE, y = TRUE)
  per_replicate(function(replicates) rms::validate(fit, B = replicates), more)
}

time_cph <- function(data, more) {
  formula <- reformulate(grep("^x", names(data), value = TRUE), "survival::Surv(time, status == 1)")
  fit <- rms::cph(formula, data, x = TRUE, y = TRUE)
  per_replicate(function(replicates) rms::validate(fit, B = replicates), more)
}

# The AUC, then the sensitivity and specificity at 100 thresholds. Each call draws its own resamples.
time_proc <- function(data, more) {
  curve <- pROC::roc(data$y, data$p, levels = c(0, 1), direction = "<")
  per_replicate(function(replicates) {
    pROC::ci.auc(curve, method = "bootstrap", boot.n = replicates, progress = "none")
    pROC::ci.thresholds(curve, thresholds = thresholds, boot.n = replicates, progress = "none")
  }, more)
}

# Resample the rows, fit, and predict the original rows. No measure is taken.
time_classes <- function(fit) function(data, more) {
  data$y <- factor(data$y)
  per_replicate(function(replicates) for (i in seq_len(replicates)) {
    predict(fit(data[sample(nrow(data), replace = TRUE), ]), data, type = "probs")
  }, more)
}
time_multinom <- time_classes(function(rows) nnet::multinom(y ~ ., rows, trace = FALSE))
time_polr <- time_classes(function(rows) MASS::polr(y ~ ., rows))

# Resample the rows, fit, and take the accuracy at 100 thresholds.
time_textbook <- function(data, replicates) {
  accuracy <- matrix(NA_real_, replicates, length(thresholds))
  system.time(for (i in seq_len(replicates)) {
    resample <- data[sample(nrow(data), replace = TRUE), ]
    risk <- fitted(glm(head ~ trial, binomial, resample))
    accuracy[i, ] <- colMeans(outer(risk, thresholds, ">") == resample$head)
  })[["elapsed"]]
}

if (arguments[1] == "versions") {
  cat(sprintf("R %s, rms %s, pROC %s", getRversion(), packageVersion("rms"), packageVersion("pROC")))
} else {
  peer <- list(rms = time_rms, proc = time_proc, multinom = time_multinom, polr = time_polr, cph = time_cph,
               textbook = time_textbook)
  peer <- peer[[arguments[1]]]
  cat(peer(read.csv(arguments[2]), as.integer(arguments[3])))
}
