package weka.classifiers.meta;

import gudel.OutOfBag;
import gudel.Predictions;
import gudel.Query;
import gudel.Workers;
import gudel.stack.Coefficients;
import gudel.stack.MeanWeights;
import gudel.stack.StackLearner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.RandomizableParallelMultipleClassifiersCombiner;
import weka.classifiers.bayes.NaiveBayes;
import weka.classifiers.functions.NeuralNet;
import weka.classifiers.functions.RidgeModel;
import weka.classifiers.trees.BoostedTrees;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.ObliqueTree;
import weka.classifiers.trees.RandomTree;
import weka.core.BatchPredictor;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** A bag of each of several learners, pooled by weights that are learned out of bag. */
public final class GudelStack extends RandomizableParallelMultipleClassifiersCombiner
    implements WeightedInstancesHandler, TechnicalInformationHandler {

  // Saved models hold this number and the fields' names, and results.arff holds the number too.
  private static final long serialVersionUID = 1L;

  private static final int DEFAULT_MEMBERS = 50;
  private static final int DEFAULT_PERCENT = 100;

  private int numIterations = DEFAULT_MEMBERS;
  private int bagSizePercent = DEFAULT_PERCENT;

  /** Null unless the bags have sizes of their own. */
  private int[] sizes;

  /** They take turns by learner, while a bag has any left. */
  private Classifier[] members;

  private Coefficients coefficients;
  private boolean learnedInUtc;

  /** Null unless they stand in for the default learners, which take only classes. */
  private Classifier[] learnersForNumbers;

  public GudelStack() {
    m_Classifiers = defaultLearners();
  }

  public static void main(String[] arguments) {
    runClassifier(new GudelStack(), arguments);
  }

  public String globalInfo() {
    return "Bags each learner on the same bootstraps, and learns from the rows that those leave"
        + " out how far to trust each bag, and which classes it confuses. That needs no training"
        + " beyond the bags'. The distribution is a logarithmic pool of the bags' means."
        + " A number is their weighted mean, and by default has learners of its own.\n\n"
        + "For more information, see\n\n"
        + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation stacking = new Stacking().getTechnicalInformation();
    TechnicalInformation outOfBag = stacking.add(TechnicalInformation.Type.TECHREPORT);
    outOfBag.setValue(Field.AUTHOR, "Leo Breiman");
    outOfBag.setValue(Field.YEAR, "1996");
    outOfBag.setValue(Field.TITLE, "Out-of-bag estimation");
    outOfBag.setValue(Field.INSTITUTION, "University of California, Berkeley");
    return stacking;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    if (hasDefaultLearners()) {
      capabilities.enable(Capability.NUMERIC_CLASS);
    }
    capabilities.setMinimumNumberInstances(0);
    return capabilities;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(option("I", numIterationsTipText(), DEFAULT_MEMBERS));
    options.add(new Option("\t" + sizesTipText(), "sizes", 1, "-sizes <num,num,...>"));
    options.add(option("P", bagSizePercentTipText(), DEFAULT_PERCENT));
    for (Option inherited : Collections.list(super.listOptions())) {
      String help =
          "\tA learner to bag, with its options in quotes. Repeatable.\n\t(default J48, NaiveBayes,"
              + " RandomTree, BoostedTrees, ObliqueTree and RidgeModel;\n\tfor a numeric class,"
              + " BoostedTrees, NeuralNet, ObliqueTree and RidgeModel)";
      boolean isLearner = inherited.synopsis().startsWith("-B <classifier");
      options.add(isLearner ? new Option(help, "B", 1, inherited.synopsis()) : inherited);
    }
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    numIterations = number("I", options, DEFAULT_MEMBERS);
    bagSizePercent = number("P", options, DEFAULT_PERCENT);
    setSizes(Utils.getOption("sizes", options));
    boolean namesLearners = Utils.getOptionPos('B', options) >= 0;
    super.setOptions(options);
    if (!namesLearners) {
      m_Classifiers = defaultLearners();
    }
  }

  @Override
  public String[] getOptions() {
    // In Bagging's order, with the learners last.
    List<String> words = new ArrayList<>(Arrays.asList("-P", "" + bagSizePercent));
    Collections.addAll(words, super.getOptions());
    int learners = words.contains("-B") ? words.indexOf("-B") : words.size();
    if (sizes != null) {
      words.addAll(learners, Arrays.asList("-sizes", getSizes()));
    }
    words.addAll(learners, Arrays.asList("-I", "" + numIterations));
    return words.toArray(new String[0]);
  }

  public int getNumIterations() {
    return numIterations;
  }

  public void setNumIterations(int members) {
    numIterations = members;
  }

  public String numIterationsTipText() {
    return "The number of members in each learner's bag.";
  }

  public String getSizes() {
    return sizes == null ? "" : Arrays.toString(sizes).replaceAll("[\\[\\] ]", "");
  }

  public void setSizes(String list) {
    String[] numbers = list.trim().split(" *, *");
    sizes =
        numbers[0].isEmpty() ? null : Arrays.stream(numbers).mapToInt(Integer::parseInt).toArray();
  }

  public String sizesTipText() {
    return "A number of members for each learner, with commas. If empty, all bags have one size.";
  }

  /** The number of members in each learner's bag. */
  public int[] bagSizes() {
    return sizes != null
        ? sizes.clone()
        : IntStream.range(0, learners().length).map(bag -> numIterations).toArray();
  }

  public int getBagSizePercent() {
    return bagSizePercent;
  }

  public void setBagSizePercent(int percent) {
    bagSizePercent = percent;
  }

  public String bagSizePercentTipText() {
    return "The size of each bootstrap, as a percentage of the training set.";
  }

  @Override
  public String classifiersTipText() {
    return "The learners, of which each is bagged.";
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    coefficients = null;
    check(data);
    boolean isForNumbers = data.classAttribute().isNumeric();
    learnersForNumbers = isForNumbers && hasDefaultLearners() ? defaultsForNumbers() : null;
    int[] counts = bagSizes();
    if (counts.length != learners().length) {
      throw new IllegalArgumentException("GudelStack's -sizes needs a size for each learner.");
    }
    int[] turns = turns();
    Classifier[] trained = new Classifier[turns.length];
    double[][] outOfBag = new double[counts.length][];
    for (int b = 0; b < counts.length; b++) {
      GudelBagging bag = bagOf(learners()[b], counts[b]);
      bag.setDoNotCheckCapabilities(isForNumbers || getDoNotCheckCapabilities()); // It never votes.
      bag.buildClassifier(data);
      Classifier[] own = bag.members();
      for (int member = 0, next = 0; member < turns.length; member++) {
        if (turns[member] == b) {
          trained[member] = own[next++];
        }
      }
      try (Workers workers = Workers.forSlots(m_numExecutionSlots)) {
        OutOfBag.Bag asked = OutOfBag.of(bag, own, data);
        int[] size = {counts[b]};
        outOfBag[b] = OutOfBag.means(workers, asked, data.size(), data.numClasses(), size)[0];
      }
    }
    members = trained;
    learnedInUtc = false;
    coefficients =
        isForNumbers ? MeanWeights.learn(outOfBag, data) : StackLearner.learn(outOfBag, data);
  }

  /** Those that were bagged. */
  public Classifier[] learners() {
    return learnersForNumbers == null ? m_Classifiers : learnersForNumbers;
  }

  /** Becomes the model that a build with its options gives, from parts that Python has trained. */
  public void adopt(Classifier[] trained, Coefficients learned) {
    members = trained.clone();
    coefficients = learned;
    learnedInUtc = true;
  }

  /** The trained members, which take turns by learner. */
  public Classifier[] members() {
    return members.clone();
  }

  public Coefficients coefficients() {
    return coefficients;
  }

  // One thread at a time, since members such as Logistic pass each row through a shared filter.
  @Override
  public synchronized double[] distributionForInstance(Instance instance) throws Exception {
    Query query = Query.of(instance).inUtc(learnedInUtc);
    double[][] means = new double[coefficients.trust().length][];
    for (int b = 0; b < means.length; b++) {
      means[b] = meanOf(b, query);
    }
    return coefficients.shares(Predictions.flat(means));
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return Arrays.stream(m_Classifiers)
        .filter(BatchPredictor.class::isInstance)
        .anyMatch(learner -> ((BatchPredictor) learner).implementsMoreEfficientBatchPrediction());
  }

  @Override
  public synchronized double[][] distributionsForInstances(Instances instances) throws Exception {
    Query query = new Query(instances).inUtc(learnedInUtc);
    double[][][] means = new double[coefficients.trust().length][][];
    try (Workers workers = Workers.forSlots(m_numExecutionSlots)) {
      workers.forEach(
          means.length,
          b -> means[b] = Predictions.inRows(meanOf(b, query), instances.numClasses()));
    }
    return IntStream.range(0, instances.size())
        .mapToObj(i -> Arrays.stream(means).map(bag -> bag[i]).toArray(double[][]::new))
        .map(ofRow -> coefficients.shares(Predictions.flat(ofRow)))
        .toArray(double[][]::new);
  }

  @Override
  public String toString() {
    if (coefficients == null) {
      return "GudelStack: No model built yet.";
    }
    double[] trust = coefficients.trust();
    StringBuilder text = new StringBuilder("GudelStack: ");
    String ofEach = members.length / trust.length + " members of each learner";
    text.append(sizes == null ? ofEach : "bags of " + getSizes()).append("\n\n");
    text.append(" Trust  Share  Learner\n");
    for (int b = 0; b < trust.length; b++) {
      double share = trust[b] > 0 ? 100 * trust[b] / Utils.sum(trust) : 0;
      String learner = Utils.toCommandLine(learners()[b]);
      text.append(String.format(Locale.ROOT, "%6.3f %5.0f%%  %s\n", trust[b], share, learner));
    }
    return text.toString();
  }

  private double[] meanOf(int bag, Query query) throws Exception {
    return query.mean(bag, turns(), c -> query.distributions(members[c]));
  }

  /** Each member's bag. */
  private int[] turns() {
    int[] counts = bagSizes();
    return IntStream.range(0, Arrays.stream(counts).max().orElse(0))
        .flatMap(turn -> IntStream.range(0, counts.length).filter(bag -> turn < counts[bag]))
        .toArray();
  }

  private void check(Instances data) throws Exception {
    if (m_Classifiers.length == 0 || Arrays.stream(bagSizes()).anyMatch(size -> size < 1)) {
      throw new IllegalArgumentException("GudelStack needs a learner, and a member of each.");
    }
    getCapabilities().testWithFail(data);
    if (data.numClasses() > StackLearner.MOST_CLASSES) {
      throw new IllegalArgumentException(
          "GudelStack takes at most " + StackLearner.MOST_CLASSES + " classes, since it learns a"
              + " weight for each pair. The data has " + data.numClasses() + ".");
    }
  }

  private GudelBagging bagOf(Classifier learner, int size) throws Exception {
    GudelBagging bag = new GudelBagging();
    bag.setClassifier(AbstractClassifier.makeCopy(learner));
    bag.setNumIterations(size);
    bag.setBagSizePercent(bagSizePercent);
    bag.setSeed(m_Seed);
    bag.setDrawing(null, true);
    bag.setNumExecutionSlots(m_numExecutionSlots);
    return bag;
  }

  /** Those of gudel fit. */
  private static Classifier[] defaultLearners() {
    return new Classifier[] {
      new J48(), new NaiveBayes(), new RandomTree(),
      new BoostedTrees(), new ObliqueTree(), new RidgeModel()
    };
  }

  private static Classifier[] defaultsForNumbers() {
    BoostedTrees boosted = new BoostedTrees();
    boosted.setRounds(100);
    boosted.setRate(0.3);
    return new Classifier[] {boosted, new NeuralNet(), new ObliqueTree(), new RidgeModel()};
  }

  private boolean hasDefaultLearners() {
    return Arrays.equals(commandLines(m_Classifiers), commandLines(defaultLearners()));
  }

  private static Object[] commandLines(Classifier[] learners) {
    return Arrays.stream(learners).map(Utils::toCommandLine).toArray();
  }

  private static Option option(String flag, String help, int byDefault) {
    String text = "\t" + help + "\n\t(default " + byDefault + ")";
    return new Option(text, flag, 1, "-" + flag + " <num>");
  }

  private static int number(String flag, String[] options, int byDefault) throws Exception {
    String given = Utils.getOption(flag, options);
    return given.isEmpty() ? byDefault : Integer.parseInt(given);
  }
}
