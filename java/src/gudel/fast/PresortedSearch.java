package gudel.fast;

/**
 * For complete data with unit weights. All sums are whole numbers, which come out the same in any
 * order. So a row stands once for all its copies, and nothing is sorted: each node holds one range
 * in every attribute's order, and hands a part of it to each child.
 */
final class PresortedSearch implements NumericSearch {

  private final Columns data;
  private final CutSearch search;
  private final int[] copies;
  private final int[][] orders;
  private final int[] branchOfRow;
  private final int[] spare;
  private boolean canCut;

  PresortedSearch(Columns data, CutSearch search, int[] copies, int rows) {
    this.data = data;
    this.search = search;
    this.copies = copies;
    branchOfRow = new int[copies.length];
    spare = new int[rows];
    orders = new int[data.values.length][];
    for (int a = 0; a < orders.length; a++) {
      orders[a] = data.isNumeric(a) ? drawnInOrder(data.ranking(a), rows) : null;
    }
  }

  @Override
  public void enter(Sample sample, Counts counts) {
    canCut = search.prepare(counts, counts.total, counts.total);
  }

  @Override
  public Candidate best(int attribute, Sample sample, Counts counts, int start) {
    double[] column = data.values[attribute];
    int[] order = orders[attribute];
    int[] labels = data.labels;
    int end = start + sample.size();
    double value = column[order[start]];
    double last = column[order[end - 1]];
    if (!canCut || value == last) {
      return null;
    }
    search.rewind(counts);
    for (int i = start + 1; value != last; i++) {
      int row = order[i - 1];
      search.moveLeft(labels[row], copies[row]);
      double next = column[order[i]];
      if (value + CutSearch.LEAST_GAP < next) {
        search.offer(i);
      }
      value = next;
    }
    double gain = search.gain();
    if (gain == 0) {
      return null;
    }
    int cut = search.bestPosition();
    double[] sides = {search.bestLeftWeight(), counts.total - search.bestLeftWeight()};
    double ratio = Entropy.gainRatio(gain, sides, counts.total, counts.total);
    double midpoint = CutSearch.midpoint(column[order[cut - 1]], column[order[cut]]);
    return new Candidate(attribute, gain, ratio, midpoint, null);
  }

  @Override
  public void divide(Sample[] parts, int start) {
    int[] offsets = new int[parts.length];
    int size = 0;
    for (int branch = 0; branch < parts.length; branch++) {
      offsets[branch] = size;
      size += parts[branch].size();
      for (int row : parts[branch].rows) {
        branchOfRow[row] = branch;
      }
    }
    for (int[] order : orders) {
      if (order != null && parts.length == 2) {
        divideInTwo(order, start, start + size);
      } else if (order != null) {
        divideInMany(order, start, size, offsets.clone());
      }
    }
  }

  /** Writes each row to both sides and advances one, which leaves the processor nothing to guess. */
  private void divideInTwo(int[] order, int start, int end) {
    int left = start;
    int right = 0;
    for (int i = start; i < end; i++) {
      int row = order[i];
      int side = branchOfRow[row];
      order[left] = row;
      spare[right] = row;
      left += 1 - side;
      right += side;
    }
    System.arraycopy(spare, 0, order, left, right);
  }

  private void divideInMany(int[] order, int start, int size, int[] next) {
    for (int i = start; i < start + size; i++) {
      spare[next[branchOfRow[order[i]]]++] = order[i];
    }
    System.arraycopy(spare, 0, order, start, size);
  }

  private int[] drawnInOrder(Ranking ranking, int rows) {
    int[] order = new int[rows + 1];
    int count = 0;
    for (int row : ranking.rows) {
      order[count] = row;
      count += Math.min(copies[row], Math.min(data.labels[row] + 1, 1)); // Drawn and labelled.
    }
    return order;
  }
}
