package gudel.bridge;

import gudel.Workers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;
import weka.core.WekaPackageClassLoaderManager;

/** Objects one after another, as in Weka's model files. A worker has the stack for deep trees. */
public final class ModelFile {

  private ModelFile() {}

  public static byte[] write(Object[] objects) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    onWorker(
        only -> {
          try (ObjectOutputStream stream = new ObjectOutputStream(bytes)) {
            for (Object object : objects) {
              stream.writeObject(object);
            }
          }
        });
    return bytes.toByteArray();
  }

  public static Object[] read(byte[] content) throws Exception {
    List<Object> objects = new ArrayList<>();
    ByteArrayInputStream bytes = new ByteArrayInputStream(content);
    onWorker(
        only -> {
          try (ObjectInputStream stream = new OursFirst(bytes)) {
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

  /** In a JVM that another program started, Weka's own search does not find our classes. */
  private static final class OursFirst extends ObjectInputStream {

    OursFirst(ByteArrayInputStream bytes) throws IOException {
      super(bytes);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass stored) throws ClassNotFoundException {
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
