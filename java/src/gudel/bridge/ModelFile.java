package gudel.bridge;

import gudel.CompactMember;
import gudel.UnknownClassException;
import gudel.Workers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;
import weka.classifiers.misc.InputMappedClassifier;
import weka.core.WekaPackageClassLoaderManager;
import weka.filters.supervised.attribute.AddClassification;
import weka.filters.unsupervised.attribute.AddCluster;

/** Objects one after another, as in Weka's model files. A worker has the stack for deep trees. */
public final class ModelFile {

  private ModelFile() {}

  public static byte[] write(Object[] objects) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    onWorker(
        only -> {
          try (ObjectOutputStream stream = new WithoutFolder(bytes)) {
            for (Object object : objects) {
              stream.writeObject(object);
            }
          }
        });
    return bytes.toByteArray();
  }

  /** Unless the content is trusted, it may hold only the {@link KnownClasses}. */
  public static Object[] read(byte[] content, boolean isTrusted) throws Exception {
    List<Object> objects = new ArrayList<>();
    ByteArrayInputStream bytes = new ByteArrayInputStream(content);
    onWorker(
        only -> {
          try (ObjectInputStream stream = new OursFirst(bytes, isTrusted)) {
            while (bytes.available() > 0) {
              objects.add(stream.readObject());
            }
          } catch (EOFException cut) {
            throw new IOException("it is cut short.", cut);
          }
        });
    return objects.toArray();
  }

  private static void onWorker(Workers.Job job) throws Exception {
    try (Workers worker = new Workers(1)) {
      worker.forEach(1, job);
    }
  }

  /** Several of Weka's classes keep the working folder, as the place to look for files in. */
  private static final class WithoutFolder extends ObjectOutputStream {

    private final File working = new File(System.getProperty("user.dir"));

    WithoutFolder(ByteArrayOutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object part) {
      return part instanceof File && part.equals(working) ? new File(".") : part;
    }
  }

  /** In a JVM that another program started, Weka's own search does not find our classes. */
  private static final class OursFirst extends ObjectInputStream {

    /** Null if the stream is trusted. */
    private final KnownClasses known;

    OursFirst(ByteArrayInputStream bytes, boolean isTrusted) throws IOException {
      super(bytes);
      known = isTrusted ? null : new KnownClasses();
      enableResolveObject(!isTrusted);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass stored)
        throws IOException, ClassNotFoundException {
      Class<?> type = found(stored);
      if (known != null) {
        known.check(type);
      }
      return type;
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces)
        throws IOException, ClassNotFoundException {
      if (known != null) {
        throw new UnknownClassException("java.lang.reflect.Proxy");
      }
      return super.resolveProxyClass(interfaces);
    }

    /** Looks into the objects that would read others later. */
    @Override
    protected Object resolveObject(Object part) throws IOException {
      if (part instanceof CompactMember) {
        ((CompactMember) part).model();
      } else if (part instanceof InputMappedClassifier
          && !((InputMappedClassifier) part).getModelPath().isEmpty()) {
        throw new UnknownClassException("InputMappedClassifier -L");
      } else if (part instanceof AddClassification
              && ((AddClassification) part).getSerializedClassifierFile().isFile()
          || part instanceof AddCluster
              && ((AddCluster) part).getSerializedClustererFile().isFile()) {
        throw new UnknownClassException(part.getClass().getSimpleName() + " -serialized");
      }
      return part;
    }

    private static Class<?> found(ObjectStreamClass stored) throws ClassNotFoundException {
      try {
        return Class.forName(stored.getName(), false, ModelFile.class.getClassLoader());
      } catch (ClassNotFoundException inAPackage) {
        String element = stored.getName().replaceAll("^\\[+L|;$", "");
        ClassLoader loader =
            WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager()
                .getLoaderForClass(element);
        try {
          return Class.forName(stored.getName(), false, loader);
        } catch (ClassNotFoundException nowhere) {
          throw new ClassNotFoundException(
              "it needs the class " + element + ". Install the Weka package that has it.");
        }
      }
    }
  }
}
