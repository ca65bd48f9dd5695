package gudel.bridge;

import gudel.fast.LoneRandom;
import java.util.Random;
import weka.core.Utils;

/**
 * Bagging's bootstraps, drawn by Walker's alias method as Weka draws them. Weka builds the table
 * anew for each member, and copies every row that it draws.
 */
public final class Bootstraps {

  private final int[] rows;
  private final int size;

  // A number from 0 to the count of rows falls on a place. Beyond its bound, the alias is taken.
  private final double[] bounds;
  private final int[] aliases;

  public Bootstraps(int[] rows, double[] weights, int percent) {
    this.rows = rows.clone();
    size = (int) (rows.length * (percent / 100.0));
    bounds = weights.clone();
    aliases = new int[rows.length];
    Utils.normalize(bounds);
    int[] lightFirst = new int[rows.length];
    int light = 0;
    int heavy = rows.length;
    for (int place = 0; place < rows.length; place++) {
      bounds[place] *= rows.length;
      lightFirst[bounds[place] < 1 ? light++ : --heavy] = place;
    }
    // Each light place is filled up by a heavy one, which may become light by it.
    for (int i = 0; light > 0 && heavy < rows.length && i < rows.length - 1; i++) {
      int donor = lightFirst[heavy];
      aliases[lightFirst[i]] = donor;
      bounds[donor] += bounds[lightFirst[i]] - 1;
      heavy += bounds[donor] < 1 ? 1 : 0;
    }
    for (int place = 0; place < rows.length; place++) {
      bounds[place] += place;
    }
  }

  /** The rows that the member with this seed gets. Their places are marked, unless in null. */
  public int[] draw(int seed, boolean[] inBag) {
    Random generator = new LoneRandom(seed);
    int[] drawn = new int[size];
    for (int i = 0; i < size; i++) {
      double point = rows.length * generator.nextDouble();
      int place = point < bounds[(int) point] ? (int) point : aliases[(int) point];
      drawn[i] = rows[place];
      if (inBag != null) {
        inBag[place] = true;
      }
    }
    return drawn;
  }
}
