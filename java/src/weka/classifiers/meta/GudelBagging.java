package weka.classifiers.meta;

import gudel.Accuracy;
import gudel.LeafCounts;
import gudel.OpenBagging;
import gudel.Predictions;
import gudel.Query;
import gudel.Workers;
import gudel.vote.Choice;
import gudel.vote.Scheme;
import gudel.vote.TieRule;
import gudel.vote.Votable;
import gudel.vote.VoteCount;
import gudel.vote.Weighting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.Classifier;
import weka.classifiers.evaluation.Evaluation;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.Utils;

/** Bagging with a choice of voting scheme, member weights and tie rule. */
public final class GudelBagging extends OpenBagging {

  // Saved models hold this number, and results.arff holds it as Key_Scheme_version_ID.
  private static final long serialVersionUID = 1L;

  private static final Choice<Scheme> SCHEME =
      new Choice<>(
          "scheme",
          Scheme.PROBABILISTIC,
          "How the members vote. Democratic counts their favourite classes. Probabilistic adds"
              + " their probabilities, as Bagging does. Aristocratic takes the highest. Quadratic"
              + " and exponential add their squares or exponentials. Product, minimum and median"
              + " combine as they are named. Confidence trusts larger leaves of J48 more.");
  private static final Choice<Weighting> WEIGHTING =
      new Choice<>(
          "weighting",
          Weighting.UNIFORM,
          "How much each member counts. Accuracy is measured on the training data, and oob on the"
              + " rows outside the member's bootstrap. Best lets the most accurate vote alone."
              + " Pruned keeps the fifth of the members that best complement each other.");
  private static final Choice<TieRule> TIES =
      new Choice<>(
          "ties",
          TieRule.FIRST,
          "Who wins a tie. First is Weka's plain argmax. Probability takes the tied class with the"
              + " highest mean probability. Random and split draw from the seed and the row.");

  private Scheme scheme = SCHEME.byDefault();
  private Weighting weighting = WEIGHTING.byDefault();
  private TieRule ties = TIES.byDefault();
  private double[] weights;

  public static void main(String[] arguments) {
    runClassifier(new GudelBagging(), arguments);
  }

  @Override
  public String globalInfo() {
    return "Bagging with a choice of voting schemes, member weights and tie rules. The"
        + " members are those that Bagging trains, and the distribution is each class's share of"
        + " the vote.\n\nFor more information, see\n\n"
        + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation paper = new TechnicalInformation(TechnicalInformation.Type.MISC);
    paper.setValue(Field.AUTHOR, "Remco R. Bouckaert and Michael Goebel and Pat Riddle");
    paper.setValue(Field.TITLE, "Generalized Unified Decomposition of Ensemble Loss");
    paper.add(super.getTechnicalInformation());
    return paper;
  }

  @Override
  public Capabilities getCapabilities() {
    return Votable.only(super.getCapabilities());
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    Collections.addAll(options, SCHEME.option(), WEIGHTING.option(), TIES.option());
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    scheme = SCHEME.parse(options);
    weighting = WEIGHTING.parse(options);
    ties = TIES.parse(options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    return Stream.of(
            SCHEME.words(scheme), WEIGHTING.words(weighting), TIES.words(ties), super.getOptions())
        .flatMap(Arrays::stream)
        .toArray(String[]::new);
  }

  public SelectedTag getScheme() {
    return SCHEME.tag(scheme);
  }

  public void setScheme(SelectedTag selected) {
    scheme = SCHEME.constant(selected);
  }

  public String schemeTipText() {
    return SCHEME.description();
  }

  public SelectedTag getWeighting() {
    return WEIGHTING.tag(weighting);
  }

  public void setWeighting(SelectedTag selected) {
    weighting = WEIGHTING.constant(selected);
  }

  public String weightingTipText() {
    return WEIGHTING.description();
  }

  public SelectedTag getTies() {
    return TIES.tag(ties);
  }

  public void setTies(SelectedTag selected) {
    ties = TIES.constant(selected);
  }

  public String tiesTipText() {
    return TIES.description();
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    weights = null;
    if (scheme.needsLeafCounts()) {
      LeafCounts.require(m_Classifier);
    }
    super.buildClassifier(data);
    Accuracy[] measured = accuracies();
    int[] kept = weighting.kept(measured, data);
    setMembers(
        IntStream.of(kept).mapToObj(c -> m_Classifiers[c]).toArray(Classifier[]::new),
        IntStream.of(kept).mapToObj(c -> measured[c]).toArray(Accuracy[]::new));
    weights = weighting.weigh(accuracies());
    if (getCalcOutOfBag()) {
      evaluateOutOfBag(data, kept);
    }
  }

  /** Becomes the model that a build with its options gives, from parts that are trained already. */
  public void adopt(Classifier[] trained, double[] learned) {
    setMembers(trained, new Accuracy[trained.length]);
    weights = learned.clone();
  }

  /** Each member's weight, of any scale. */
  public double[] weights() {
    return weights.clone();
  }

  @Override
  public void finalizeAggregation() throws Exception {
    super.finalizeAggregation();
    weights = weighting.weigh(accuracies());
  }

  // One thread at a time, since members such as Logistic pass each row through a shared filter.
  @Override
  public synchronized double[] distributionForInstance(Instance instance) throws Exception {
    double[][] distributions = new double[m_Classifiers.length][];
    Query query = Query.of(instance);
    for (int c = 0; c < distributions.length; c++) {
      distributions[c] = query.distributions(m_Classifiers[c]);
    }
    return vote(distributions, instance);
  }

  @Override
  public synchronized double[][] distributionsForInstances(Instances instances) throws Exception {
    double[][][] byRow;
    try (Workers workers = Workers.forSlots(getNumExecutionSlots())) {
      byRow = Predictions.byRow(workers, m_Classifiers, instances);
    }
    double[][] shares = new double[byRow.length][];
    for (int i = 0; i < shares.length; i++) {
      shares[i] = vote(byRow[i], instances.instance(i));
    }
    return shares;
  }

  @Override
  public String toString() {
    if (weights == null) {
      return "GudelBagging: No model built yet.";
    }
    StringBuilder text = new StringBuilder("GudelBagging: ");
    text.append(Choice.name(scheme)).append(" voting, ");
    text.append(Choice.name(weighting)).append(" weights, ties ").append(Choice.name(ties));
    text.append("\n\nMember  Weight\n");
    double total = Utils.sum(weights);
    for (int c = 0; c < weights.length; c++) {
      double share = total > 0 ? weights[c] / total : 1.0 / weights.length;
      text.append(String.format(Locale.ROOT, "%6d  %.4f\n", c + 1, share));
    }
    return text.append('\n').append(super.toString()).toString();
  }

  @Override
  protected boolean measuresAccuracy() {
    return weighting.needsAccuracy();
  }

  @Override
  protected void forEachMember(Workers.Job job) throws Exception {
    try (Workers workers = Workers.forSlots(getNumExecutionSlots())) {
      workers.forEach(m_Classifiers.length, job);
    }
  }

  private double[] vote(double[][] distributions, Instance instance) throws Exception {
    double[][] leafCounts = new double[distributions.length][];
    Query query = scheme.needsLeafCounts() ? Query.of(instance) : null;
    for (int c = 0; query != null && c < leafCounts.length; c++) {
      leafCounts[c] = query.leafCounts(m_Classifiers[c]);
    }
    return ties.decide(new VoteCount(distributions, weights, leafCounts), scheme, instance, m_Seed);
  }

  /** Bagging's own estimate is that of probabilistic voting. Here those who saw a row abstain. */
  private void evaluateOutOfBag(Instances data, int[] kept) throws Exception {
    boolean[][] inBag = new boolean[m_Classifiers.length][];
    Arrays.setAll(inBag, c -> inBag(this, data, kept[c]));
    boolean allWeightless = Utils.sum(weights) == 0;
    m_OutOfBagEvaluationObject = new Evaluation(data);
    for (int i = 0; i < data.numInstances(); i++) {
      Instance row = data.instance(i);
      boolean isJudged = false;
      double[][] distributions = new double[inBag.length][data.numClasses()];
      for (int c = 0; c < inBag.length; c++) {
        if (!inBag[c][i]) {
          distributions[c] = m_Classifiers[c].distributionForInstance(row);
          boolean counts = weights[c] > 0 || allWeightless;
          isJudged |= counts && Predictions.ballot(distributions[c]) >= 0;
        }
      }
      if (isJudged) {
        m_OutOfBagEvaluationObject.evaluationForSingleInstance(
            vote(distributions, row), row, getStoreOutOfBagPredictions());
      }
    }
  }
}
