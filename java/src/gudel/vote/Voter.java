package gudel.vote;

/** A member that does not abstain on the instance. */
final class Voter {

  final double[] distribution;
  final int favourite;

  /** Relative to the heaviest voter, so that uniform weights are 1 and sums round as Bagging's. */
  final double weight;

  /** Null unless the scheme needs them. */
  final double[] leafCounts;

  Voter(double[] distribution, int favourite, double weight, double[] leafCounts) {
    this.distribution = distribution;
    this.favourite = favourite;
    this.weight = weight;
    this.leafCounts = leafCounts;
  }
}
