#include "judge/earn.h"

#include "judge/constants.h"

#include <math.h>

/* Whether the remainders from `end` on go on falling, as far as their floors can tell. A proven
   error may dip towards zero and rise again, so only its envelope counts. */
static bool goes_on_falling(Remainders column, size_t end, Claim claim) {
  for (const Remainder *fine = column.items + end; fine < column.items + column.count; fine++) {
    const Remainder *const coarse = claim.is_proven ? &column.items[end - 1] : fine - 1;
    if (fine->length > coarse->length / richardson_shrinkage(coarse, fine, claim.order - SLACK) +
                           2 * fine->floor + ROUND_OFF_MARGIN * fine->round_off) {
      return false;
    }
  }
  return true;
}

/* A high order may cross all that round-off leaves of its range in one step, or in less. With a
   proof behind it, that is enough. */
static Finding fall_into_round_off(Remainders column, Claim claim, Finding unsettled) {
  size_t end = column.count;
  while (end > 0 && remainder_is_round_off(&column.items[end - 1])) {
    end--;
  }
  const Remainder *const last = &column.items[end - (end > 0)];
  if (end == 0 || end == column.count || column.count < 3 || !remainder_is_clear(last) ||
      last[1].length == 0 || !goes_on_falling(column, end, claim)) {
    return unsettled;
  }
  const bool has_rate = end >= 2 && remainder_is_clear(last - 1);
  Finding finding = {
      .end = last->first + last->count + !has_rate,
      .rate_count = 1,
      .rates = {has_rate ? richardson_rate(last - 1, last) : richardson_rate(last, last + 1)}};
  return finding.rates[0] >= claim.order - SLACK || !has_rate
             ? rates_settle(finding, has_rate ? last : last + 1, VERDICT_CONFIRMED, REASON_SETTLED)
             : unsettled;
}

/* A proven error that dipped and rose again has no finest rates to speak of, so its order is the
   mean one down to the last point that is more than round-off. */
static Finding widen(Finding earned, Remainders column, size_t earned_end) {
  size_t end = clear_count(column, column.count);
  while (end > earned_end && remainder_is_round_off(&column.items[end - 1])) {
    end--;
  }
  if (end == earned_end) {
    return earned;
  }
  Finding finding = rates_before(column, end);
  finding.verdict = VERDICT_CONFIRMED;
  finding.reason = REASON_SETTLED;
  finding.first = earned.first;
  finding.order = richardson_rate(&column.items[earned.first], &column.items[end - 1]);
  finding.uncertainty = fabs(finding.order - finding.rates[0]);
  return finding;
}

/* The two finest rates decide, unless the runs after them are at their floors. */
static Finding follow_rates(Remainders column, Claim claim) {
  const size_t finest = clear_count(column, column.count);
  for (size_t end = finest; end >= 2; end = clear_count(column, end - 1)) {
    const Finding finding = rates_before(column, end);
    const double lowest = finding.rate_count > 1 ? fmin(finding.rates[0], finding.rates[1]) : NAN;
    const bool is_steady =
        finding.rate_count > 1 && fabs(finding.rates[0] - finding.rates[1]) <= SLACK;
    if (lowest >= claim.order - SLACK && goes_on_falling(column, end, claim)) {
      const bool is_above = is_steady && !claim.is_scattered && lowest >= claim.order + 1 - SLACK;
      const Finding earned =
          rates_settle(finding, &column.items[end - 1],
                       is_above ? VERDICT_ABOVE : VERDICT_CONFIRMED, REASON_SETTLED);
      return claim.is_proven ? widen(earned, column, end) : earned;
    }
  }
  return rates_before(column, finest);
}

/* Where single rates are noise, the line through the finest five or more decides. */
static Finding follow_line(Remainders column, Claim claim, Finding unsettled) {
  const size_t end = clear_count(column, column.count);
  double sizes[MOST_SCATTERED], lengths[MOST_SCATTERED];
  for (size_t count = 1;
       count <= MOST_SCATTERED && count <= end && remainder_is_clear(&column.items[end - count]);
       count++) {
    sizes[count - 1] = exp(column.items[end - count].log_sizes[0]);
    lengths[count - 1] = column.items[end - count].length;
    const Fit line = judge_fit(sizes, lengths, count);
    const bool is_earned =
        line.slope - 2 * line.standard_error >= claim.order - SLACK &&
        (claim.is_proven || line.slope >= claim.order - judge_tolerance(claim.order));
    const bool is_refuted = claim.is_scattered && !remainder_is_round_off(&column.items[end - 1]) &&
                            line.slope + SCATTER_MARGIN * line.standard_error < claim.order - SLACK;
    if (count >= FEWEST_SCATTERED && (is_earned || is_refuted)) {
      unsettled.verdict = is_earned ? VERDICT_CONFIRMED : VERDICT_BELOW;
      unsettled.reason = is_earned ? REASON_SETTLED : REASON_LOW_RATE;
      unsettled.order = line.slope;
      unsettled.uncertainty = 2 * line.standard_error;
      unsettled.first = end - count;
      break;
    }
  }
  return unsettled;
}

static bool is_all_round_off(Remainders column) {
  size_t count = 0;
  while (count < column.count && remainder_is_round_off(&column.items[count])) {
    count++;
  }
  return count == column.count && count >= 2;
}

/* Scatter can make two rates look like any order, so there the line comes first, and the rates
   count only beside a proof. */
Finding claim_earn(Remainders column, Claim claim) {
  Finding finding = rates_before(column, clear_count(column, column.count));
  if (claim.is_scattered) {
    finding = follow_line(column, claim, finding);
  }
  if (finding.verdict == VERDICT_INCONCLUSIVE && (claim.is_proven || !claim.is_scattered)) {
    finding = follow_rates(column, claim);
  }
  if (finding.verdict == VERDICT_INCONCLUSIVE && claim.is_proven) {
    finding = follow_line(column, claim, finding);
  }
  /* Errors that fall as claimed are the scheme's, however small. */
  const bool falls =
      finding.rate_count > 0 && finding.rates[finding.rate_count - 1] >= claim.order - SLACK;
  if (finding.verdict == VERDICT_INCONCLUSIVE && is_all_round_off(column)) {
    if (claim.is_proven && falls && fabs(finding.rates[0] - claim.order) <= SLACK) {
      const Remainder *const finest = &column.items[clear_count(column, column.count) - 1];
      return rates_settle(finding, finest, VERDICT_CONFIRMED, REASON_SETTLED);
    }
    if (claim.is_proven || !falls) {
      return (Finding){VERDICT_EXACT, REASON_ROUND_OFF, NAN, NAN, .first = 0};
    }
  }
  return finding.verdict == VERDICT_INCONCLUSIVE && claim.is_proven
             ? fall_into_round_off(column, claim, finding)
             : finding;
}
