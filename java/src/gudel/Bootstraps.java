package gudel;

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
 * <p>With groups, whole ones are drawn in place of rows, all equally likely. For a stack, rows are
 * drawn evenly whatever their weights, or a heavy row would be in every bag and never judged.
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

  /** Whether the rows' weights differ, and yet do not decide who is drawn. */
  private final boolean isEven;

  /** Each row has a weight and, unless that array is null, the number of its group. */
  public Bootstraps(int[] rows, double[] weights, int percent, int[] groupOf, boolean evenly) {
    if (groupOf != null && groupOf.length != rows.length) {
      throw new IllegalArgumentException("A filter changed the rows, whose groups are now lost.");
    }
    this.rows = rows.clone();
    this.weights = weights.clone();
    isEven = evenly && Arrays.stream(weights).filter(weight -> weight > 0).distinct().count() > 1;
    groups = groupOf == null ? null : placesOf(groupOf);
    long units = isEven ? Arrays.stream(weights).filter(weight -> weight > 0).count() : rows.length;
    int share = (int) ((groups == null ? units : groups.length) * (percent / 100.0));
    size = groups == null && !isEven ? share : Math.max(1, share);
    bounds = isEven ? Arrays.stream(weights).map(Math::signum).toArray() : weights.clone();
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

  /** The weights, of mean 1, that a learner gets with its rows, by their places; or else null. */
  public double[] weightsFor(boolean takesWeights) {
    if (!isEven || !takesWeights) {
      return null;
    }
    double mean = Arrays.stream(weights).filter(weight -> weight > 0).average().orElse(1);
    return Arrays.stream(weights).map(weight -> weight / mean).toArray();
  }

  /**
   * The rows that the member with this seed gets. Their places are marked, unless in null.
   *
   * <p>Weights that neither decided the draw nor go to the learner decide a second draw.
   */
  public int[] draw(int seed, boolean[] inBag, boolean takesWeights) {
    Random generator = new LoneRandom(seed);
    int[] places = groups == null ? drawRows(generator) : drawGroups(generator);
    int[] drawn = new int[places.length];
    for (int i = 0; i < places.length; i++) {
      drawn[i] = rows[places[i]];
      if (inBag != null) {
        inBag[places[i]] = true;
      }
    }
    if (isEven ? takesWeights : groups == null) {
      return drawn;
    }
    double[] given = IntStream.of(places).mapToDouble(place -> weights[place]).toArray();
    if (Arrays.stream(given).allMatch(weight -> weight == given[0])) {
      return drawn;
    }
    return new Bootstraps(drawn, given, 100, null, false).draw(generator.nextInt(), null, false);
  }

  private int[] drawRows(Random generator) {
    int[] places = new int[size];
    for (int i = 0; i < size; i++) {
      double point = rows.length * generator.nextDouble();
      places[i] = point < bounds[(int) point] ? (int) point : aliases[(int) point];
    }
    return places;
  }

  private int[] drawGroups(Random generator) {
    return IntStream.range(0, size)
        .flatMap(i -> IntStream.of(groups[generator.nextInt(groups.length)]))
        .toArray();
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
