package gudel;

import gudel.fast.FastNaiveBayes;
import gudel.fast.Learner;
import gudel.fast.Tree;
import gudel.learn.Hyperplanes;
import gudel.learn.Network;
import gudel.learn.OwnLearner;
import gudel.learn.SymmetricTrees;
import gudel.learn.TreeSum;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/**
 * A trained member as flat arrays. It never changes, and so is safe on threads.
 *
 * <p>Its serial form is three fields: the form's version, the kind's name, and the model's {@link
 * Learner.Model#parts parts}, which are plain arrays, serialised and deflated. So the classes of
 * the models may change. Their parts may change only with a new version, which reads the old.
 */
public final class CompactMember extends AbstractClassifier {

  private static final long serialVersionUID = 1L;
  private static final int VERSION = 2;

  private enum Kind {
    TREE(Tree.class, Tree::of),
    NAIVE_BAYES(FastNaiveBayes.class, FastNaiveBayes::new),
    SYMMETRIC_TREES(SymmetricTrees.class, SymmetricTrees::of),
    HYPERPLANES(Hyperplanes.class, Hyperplanes::of),
    NETWORK(Network.class, Network::of),
    TREE_SUM(TreeSum.class, TreeSum::new);

    final Class<?> type;
    final Function<Object[], Learner.Model> reader;

    Kind(Class<?> type, Function<Object[], Learner.Model> reader) {
      this.type = type;
      this.reader = reader;
    }
  }

  private final int version;
  private final String kind;
  private final byte[] parts;

  /** Unpacked when it is first asked. */
  private transient volatile Learner.Model model;

  public CompactMember(Learner.Model trained) throws IOException {
    version = VERSION;
    kind = Stream.of(Kind.values()).filter(k -> k.type.isInstance(trained)).findAny().get().name();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(3);
    OutputStream packed = new BufferedOutputStream(new DeflaterOutputStream(bytes, deflater));
    try (ObjectOutputStream out = new ObjectOutputStream(packed)) {
      out.writeObject(trained.parts());
    } finally {
      deflater.end();
    }
    parts = bytes.toByteArray();
  }

  /** The arrays of a trained classifier, or null if it is not made of them. */
  public static Learner.Model modelIn(Classifier trained) throws Exception {
    Classifier member = trained instanceof OwnLearner ? ((OwnLearner) trained).trained() : trained;
    return member instanceof CompactMember ? ((CompactMember) member).model() : null;
  }

  /** Unpacks the arrays, or refuses a stream that holds anything else. */
  public Learner.Model model() throws IOException {
    if (model == null) {
      InputStream unpacked = new InflaterInputStream(new ByteArrayInputStream(parts));
      try (ObjectInputStream in = new OfArrays(new BufferedInputStream(unpacked))) {
        model = Kind.valueOf(kind).reader.apply((Object[]) in.readObject());
      } catch (ClassNotFoundException impossible) {
        throw new IOException(impossible);
      }
    }
    return model;
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    if (version > VERSION) {
      throw new InvalidObjectException("a later weka-gudel wrote it. Upgrade weka-gudel.");
    }
  }

  private static final class OfArrays extends ObjectInputStream {

    OfArrays(InputStream bytes) throws IOException {
      super(bytes);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass stored)
        throws IOException, ClassNotFoundException {
      if (!stored.getName().matches("\\[+([BCDFIJSZ]|Ljava\\.lang\\.Object;)")) {
        throw new UnknownClassException(stored.getName());
      }
      return super.resolveClass(stored);
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) throws IOException {
      throw new UnknownClassException("java.lang.reflect.Proxy");
    }
  }

  @Override
  public void buildClassifier(Instances data) {
    throw new UnsupportedOperationException("A compact member cannot be trained again.");
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    return Query.of(instance).distributions(this);
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return true;
  }

  @Override
  public double[][] distributionsForInstances(Instances instances) throws Exception {
    return Predictions.inRows(new Query(instances).distributions(this), instances.numClasses());
  }

  @Override
  public String toString() {
    return "a compact member of " + parts.length + " bytes";
  }
}
