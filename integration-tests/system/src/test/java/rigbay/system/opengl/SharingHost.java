package rigbay.system.opengl;

import com.jogamp.opengl.GLContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import rigbay.api.ContextException;
import rigbay.api.ContextRequest;
import rigbay.api.Lease;
import rigbay.api.Request;
import rigbay.api.gl.Frame;
import rigbay.api.gl.OpenGl;
import rigbay.api.gl.Sharing;
import rigbay.embed.Rigbay;
import rigbay.internal.sharing.SharingMemory;

/** Does what each line of its input says, and answers with a line. */
public final class SharingHost {
  private final Lease lease;
  private final SharingMemory memory = new SharingMemory(Path.of(System.getenv("RIGBAY_CACHE")));
  private CompletableFuture<Void> closing;
  private GLContext watched;

  private SharingHost(Lease lease) {
    this.lease = lease;
  }

  public static void main(String[] arguments) throws Exception {
    try (var rigbay = Rigbay.start();
        Lease lease = rigbay.devices().lease(Request.of("gpu"))) {
      var host = new SharingHost(lease);
      for (var input = new Scanner(System.in); input.hasNextLine(); ) {
        try {
          System.out.println(host.answer(input.nextLine()));
        } catch (ContextException e) {
          System.out.println("refused: " + e.getMessage());
        }
      }
    }
  }

  private Object answer(String line) throws IOException {
    switch (line) {
      case "remember" -> memory.rememberFailure(lease.device(), "it crashed");
      case "forget" -> memory.forget(lease.device());
      case "opencl" -> lease.openContext().close();
      case "close the lease" -> {
        var gl = lease.openContext(ContextRequest.of(OpenGl.API));
        gl.use(g -> g.frame(g.openCl(lease, Sharing.REQUIRED), Frame.Format.RGBA8, 2, 2));
        watched = gl.call(g -> g.gl().getContext());
        closing = CompletableFuture.runAsync(lease::close);
      }
      case "begin to share" -> {
        var gl = lease.openContext(ContextRequest.of(OpenGl.API));
        watched = gl.call(g -> g.gl().getContext());
        CompletableFuture.runAsync(
            () -> gl.use(g -> g.openCl(lease, Sharing.REQUIRED)), work -> new Thread(work).start());
      }
      case "close" -> closing = CompletableFuture.runAsync(lease::close);
      case "await" -> closing.join();
      case "is GL alive" -> {
        return watched.isCreated();
      }
      default -> {
        return draw(Sharing.valueOf(line));
      }
    }
    return "done";
  }

  private String draw(Sharing sharing) {
    try (var gl = lease.openContext(ContextRequest.of(OpenGl.API));
        var cl = gl.call(g -> g.openCl(lease, sharing))) {
      var painter = new Painter(gl, cl, Frame.Format.RGBA8);
      Frame frame = painter.frame(6, 4);
      painter.show(frame, 1);
      painter.show(frame, 2);
      return frame.whyCopied().orElse("shared");
    }
  }
}
