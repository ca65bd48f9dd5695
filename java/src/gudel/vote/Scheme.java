package gudel.vote;

import java.util.function.DoubleBinaryOperator;

/** The paper's voting schemes: what a member gives a class, and how those gifts combine. */
public enum Scheme {
  DEMOCRATIC((probability, isFavourite) -> isFavourite ? 1 : 0, Double::sum),
  PROBABILISTIC((probability, isFavourite) -> probability, Double::sum),
  ARISTOCRATIC((probability, isFavourite) -> probability, Math::max),
  QUADRATIC((probability, isFavourite) -> probability * probability, Double::sum),
  EXPONENTIAL((probability, isFavourite) -> StrictMath.exp(probability), Double::sum);

  private interface Support {
    double of(double probability, boolean isFavourite);
  }

  private final Support support;
  private final DoubleBinaryOperator combiner;

  Scheme(Support support, DoubleBinaryOperator combiner) {
    this.support = support;
    this.combiner = combiner;
  }

  /** Adds one member's vote to the classes' scores. */
  void count(double[] scores, double[] distribution, int favourite, double weight) {
    for (int k = 0; k < scores.length; k++) {
      double given = weight * support.of(distribution[k], k == favourite);
      scores[k] = combiner.applyAsDouble(scores[k], given);
    }
  }
}
