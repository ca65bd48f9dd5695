package gudel.fast;

/** The best test of one attribute at one node. */
final class Candidate {

  final int attribute;
  final double gain;
  final double gainRatio;

  /** Halfway between the values on either side of the cut; NaN for a nominal attribute. */
  final double midpoint;

  /** The counts of the rows whose value is known; null where any order gives the same. */
  final Counts counts;

  Candidate(int attribute, double gain, double gainRatio, double midpoint, Counts counts) {
    this.attribute = attribute;
    this.gain = gain;
    this.gainRatio = gainRatio;
    this.midpoint = midpoint;
    this.counts = counts;
  }
}
