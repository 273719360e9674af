# Writes the rows of cox_rows.csv, and what R's survival package fits to them in cox.csv. Run it in this folder.
library(survival)
library(splines)
rcs <- rms::rcs
set.seed(1)
n <- 240
d <- data.frame(x = round(rnorm(n), 2), z = round(rnorm(n, 50, 10)), g = sample(c("a", "b", "c"), n, TRUE),
                h = sample(0:1, n, TRUE), w = sample(1:4, n, TRUE), id = rep(1:60, 4))
ends <- cbind(rexp(n, 1 / 60), rexp(n, exp(0.6 * d$x + 0.5 * (d$g == "b")) / 25), rexp(n, exp(0.04 * (d$z - 50)) / 60),
              rexp(n, exp(-0.5 * d$x) / 80))
d$t <- floor(apply(ends, 1, min))  # Whole months, so that many tie and some events come at time 0.
d$status <- apply(ends, 1, which.min) - 1
write.csv(d, "cox_rows.csv", row.names = FALSE, quote = FALSE)

figures <- function(case, fit, risk) data.frame(
  case = case,
  figure = rep(c("estimate", "std_error", "risk"), c(length(coef(fit)), length(coef(fit)), 8)),
  value = signif(c(coef(fit), sqrt(diag(vcov(fit))), risk), 9)
)
single <- function(case, right, ..., rows = d) {
  formula <- as.formula(paste("Surv(t, status == 1) ~", right))
  fit <- do.call(coxph, list(formula, rows, ..., model = TRUE, control = coxph.control(eps = 1e-11)))
  figures(case, fit, sapply(1:8, function(row) 1 - summary(survfit(fit, d[row, ], se.fit = FALSE), times = 12)$surv))
}
# One fit for each cause, as coxph's own multi-state fit would take Breslow's ties. Then Aalen and Johansen's sum.
competing <- function(case, causes) {
  fits <- lapply(causes, function(cause) coxph(Surv(t, status == cause) ~ x + z, d, model = TRUE))
  steps <- lapply(fits, function(fit) with(survfit(fit, d[1:8, ]), diff(rbind(0, cumhaz[time <= 12, ]))))
  total <- Reduce(`+`, steps) + 1e-300
  free <- exp(total - apply(total, 2, cumsum))
  figures(case, fits[[1]], colSums(free * (1 - exp(-total)) * steps[[1]] / total))
}
write.csv(rbind(
  single("ties", "x + z + g"),
  single("strata", "x + z + strata(g)"),
  single("two strata", "x + strata(g, h)"),
  single("slopes by stratum", "x * strata(g)"),
  single("rcs", "x + rcs(z, 4)"),
  single("ns", "x + ns(z, 3)"),
  single("offset", "x + offset(z / 50)"),
  single("clusters", "x + z + strata(h)", cluster = d$id),
  single("sampling", "x + z", weights = d$w, robust = TRUE),
  single("sampling and clusters", "x + z", weights = d$w, cluster = d$id),
  single("frequency", "x + z", rows = d[rep(seq_len(n), d$w), ]),
  competing("one rival", 1:2),
  competing("two rivals", 1:3)
), "cox.csv", row.names = FALSE, quote = FALSE)
