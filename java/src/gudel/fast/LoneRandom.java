package gudel.fast;

import java.util.Random;

/** The very numbers of java.util.Random, without the cost of being safe on several threads. */
public final class LoneRandom extends Random {

  private static final long serialVersionUID = 1L;

  // The generator that Random's documentation prescribes.
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long INCREMENT = 11;
  private static final int STATE_BITS = 48;

  private long state;

  public LoneRandom(long seed) {
    super(seed);
    state = seed ^ MULTIPLIER;
  }

  /** One that will give the same numbers from here on. */
  public LoneRandom copy() {
    return new LoneRandom(state ^ MULTIPLIER);
  }

  @Override
  protected int next(int bits) {
    state = state * MULTIPLIER + INCREMENT & (1L << STATE_BITS) - 1;
    return (int) (state >>> STATE_BITS - bits);
  }
}
