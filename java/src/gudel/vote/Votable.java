package gudel.vote;

import java.util.Arrays;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;

/** Only classes can be voted on. */
public final class Votable {

  private Votable() {}

  /** The same capabilities, now without a numeric target. */
  public static Capabilities only(Capabilities capabilities) {
    for (Capability noVote : Arrays.asList(Capability.NUMERIC_CLASS, Capability.DATE_CLASS)) {
      capabilities.disable(noVote);
      capabilities.disableDependency(noVote);
    }
    return capabilities;
  }
}
