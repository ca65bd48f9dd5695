package gudel.bridge;

import gudel.fast.LoneRandom;
import java.util.Arrays;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.core.Utils;

/**
 * Bagging's bootstraps, drawn by Walker's alias method as Weka draws them. Weka builds the table
 * anew for each member, and copies every row that it draws.
 *
 * <p>With groups, whole ones are drawn in place of rows, all equally likely.
 */
public final class Bootstraps {

  private final int[] rows;
  private final int size;

  // A number from 0 to the count of rows falls on a place. Beyond its bound, the alias is taken.
  private final double[] bounds;
  private final int[] aliases;

  private final double[] weights;

  /** The places of each group's rows, or null. */
  private final int[][] groups;

  /** Each row has a weight and, unless that array is null, the number of its group. */
  public Bootstraps(int[] rows, double[] weights, int percent, int[] groupOf) {
    this.rows = rows.clone();
    this.weights = weights.clone();
    groups = groupOf == null ? null : placesOf(groupOf);
    int share = (int) ((groups == null ? rows.length : groups.length) * (percent / 100.0));
    size = groups == null ? share : Math.max(1, share);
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
    if (groups != null) {
      return drawGroups(generator, inBag == null ? new boolean[rows.length] : inBag);
    }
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

  /** A bootstrap has no weights, so unequal ones draw again among the rows of the groups. */
  private int[] drawGroups(Random generator, boolean[] inBag) {
    int[] places =
        IntStream.range(0, size)
            .flatMap(i -> IntStream.of(groups[generator.nextInt(groups.length)]))
            .toArray();
    IntStream.of(places).forEach(place -> inBag[place] = true);
    int[] drawn = IntStream.of(places).map(place -> rows[place]).toArray();
    double[] given = IntStream.of(places).mapToDouble(place -> weights[place]).toArray();
    if (Arrays.stream(given).allMatch(weight -> weight == given[0])) {
      return drawn;
    }
    return new Bootstraps(drawn, given, 100, null).draw(generator.nextInt(), null);
  }

  private static int[][] placesOf(int[] groupOf) {
    return IntStream.range(0, groupOf.length)
        .boxed()
        .collect(Collectors.groupingBy(place -> groupOf[place], TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(places -> places.stream().mapToInt(place -> place).toArray())
        .toArray(int[][]::new);
  }
}
