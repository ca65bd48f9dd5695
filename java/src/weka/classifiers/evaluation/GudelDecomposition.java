package weka.classifiers.evaluation;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import weka.core.Instance;
import weka.core.Utils;

/**
 * Splits a classifier's error into member loss and diversity, reading its distribution as shares
 * of a vote: error = member loss - good diversity + bad diversity.
 */
public final class GudelDecomposition extends AbstractEvaluationMetric
    implements StandardEvaluationMetric {

  private static final long serialVersionUID = 1L;

  /** Named as in results.arff. A mean over no instances is 0 / 0, Weka's missing value. */
  private enum Term {
    MEMBER_LOSS("Member loss", sums -> (sums.good + sums.wrong - sums.bad) / sums.all()),
    DIVERSITY("Diversity", sums -> (sums.good + sums.dissentWhenWrong) / sums.all()),
    DIVERSITY_WHEN_RIGHT("Diversity when right (D_T)", sums -> sums.good / sums.right),
    DIVERSITY_WHEN_WRONG("Diversity when wrong (D_F)", sums -> sums.dissentWhenWrong / sums.wrong),
    GOOD_DIVERSITY("Good diversity", sums -> sums.good / sums.all()),
    BAD_DIVERSITY("Bad diversity", sums -> sums.bad / sums.all());

    private final String caption;
    private final ToDoubleFunction<GudelDecomposition> value;

    Term(String caption, ToDoubleFunction<GudelDecomposition> value) {
      this.caption = caption;
      this.value = value;
    }

    String columnName() {
      return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
  }

  // Weighted sums over the labelled instances.
  private double right;
  private double wrong;
  private double good;
  private double bad;
  private double dissentWhenWrong;

  @Override
  public void updateStatsForClassifier(double[] shares, Instance instance) {
    if (instance.classIsMissing()) {
      return;
    }
    int winner = Utils.maxIndex(shares);
    int truth = (int) instance.classValue();
    double weight = instance.weight();
    if (winner == truth) {
      right += weight;
      good += weight * (1 - shares[truth]);
    } else {
      wrong += weight;
      bad += weight * shares[truth];
      dissentWhenWrong += weight * (1 - shares[winner]);
    }
  }

  @Override
  public void updateStatsForPredictor(double predicted, Instance instance) {
    // A numeric prediction has no votes.
  }

  @Override
  public boolean appliesToNominalClass() {
    return true;
  }

  @Override
  public boolean appliesToNumericClass() {
    return false;
  }

  @Override
  public String getMetricName() {
    return "Loss decomposition";
  }

  @Override
  public String getMetricDescription() {
    return "Error = member loss - good diversity + bad diversity, with the predicted"
        + " distribution read as shares of a vote.";
  }

  @Override
  public List<String> getStatisticNames() {
    return Arrays.stream(Term.values()).map(Term::columnName).collect(Collectors.toList());
  }

  @Override
  public double getStatistic(String name) {
    return term(name).value.applyAsDouble(this);
  }

  @Override
  public boolean statisticIsMaximisable(String name) {
    return term(name) == Term.GOOD_DIVERSITY || term(name) == Term.DIVERSITY_WHEN_RIGHT;
  }

  @Override
  public String toSummaryString() {
    StringBuilder text = new StringBuilder();
    for (Term term : Term.values()) {
      double value = term.value.applyAsDouble(this);
      String shown = Double.isNaN(value) ? "      ?" : Utils.doubleToString(value, 12, 4);
      text.append(String.format("%-35s%s\n", term.caption, shown));
    }
    return text.toString();
  }

  private double all() {
    return right + wrong;
  }

  private Term term(String name) {
    for (Term term : Term.values()) {
      if (term.columnName().equalsIgnoreCase(name)) {
        return term;
      }
    }
    throw new UnknownStatisticException(
        "Unknown statistic '" + name + "'. Choose from " + getStatisticNames() + ".");
  }
}
