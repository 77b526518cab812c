package rigbay.cli.doctor;

import com.jogamp.opencl.CLException;
import com.jogamp.opencl.CLKernel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import rigbay.api.Context;
import rigbay.api.ContextRefusedException;
import rigbay.api.Lease;
import rigbay.api.OpenCl;
import rigbay.api.Request;
import rigbay.api.RigbayException;
import rigbay.cli.doctor.TrialFailure.Kind;
import rigbay.cli.session.OwnJvm;
import rigbay.embed.Rigbay;
import rigbay.internal.sharing.SharingMemory;
import rigbay.os.ChildJvm;
import rigbay.spi.NativeContext;
import rigbay.spi.OpenClDrivers;

/** The child. It runs inside the doctor's lease, so it is offered just the one device. */
final class DeviceTrial {
  /** Open at once, as some drivers fail only the second. */
  private static final int CONTEXTS = 4;

  /** The parent keeps the deadlines. Core's would make a hung driver look like a failed plugin. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          SharingMemory.RETRY,
          "1",
          "rigbay.open.timeout",
          "1d",
          "rigbay.close.timeout",
          "1d",
          "rigbay.log",
          "off");

  /** One context, whichever way it was opened. */
  private record Opened(
      Function<Function<OpenCl, Optional<String>>, Optional<String>> enter,
      AutoCloseable release) {}

  private DeviceTrial() {}

  /** Returns the command that opens contexts as any host does, or else bare in one driver. */
  static ProcessBuilder command(String type, Optional<String> bareDriver, Path scratch) {
    return bareDriver.isPresent()
        ? OwnJvm.command(scratch, DeviceTrial.class, type, bareDriver.get())
        : OwnJvm.command(scratch, DeviceTrial.class, type);
  }

  public static void main(String[] arguments) {
    try {
      ChildJvm.begin();
      Rigbay rigbay = Rigbay.start(PROPERTIES);
      Request request = Request.of(arguments[0]).includingQuarantined().waitAtMost(Duration.ZERO);
      Lease lease = rigbay.devices().lease(request.forProgram("rigbay doctor"));
      boolean bare = arguments.length > 1;
      if (computes(() -> bare ? openBare(rigbay, lease, arguments[1]) : open(lease))) {
        ChildReport.tellSound();
        ChildReport.tell(
            bare ? new SharingResult(SharingResult.Outcome.UNTRIED, "") : SharingTrial.run(lease));
        rigbay.close();
      }
    } catch (Throwable e) {
      boolean refused = e instanceof CLException || e instanceof ContextRefusedException;
      boolean plain = e instanceof RigbayException || e instanceof CLException;
      ChildReport.tell(
          refused ? Kind.REFUSED : Kind.OTHER,
          (plain ? String.valueOf(e.getMessage()) : e.toString())
              .replace("; run 'rigbay doctor'", ""));
    }
    ChildJvm.end();
  }

  private static boolean computes(Callable<Opened> opener) throws Exception {
    List<Opened> contexts = new ArrayList<>();
    for (int i = 0; i < CONTEXTS; i++) {
      ChildReport.tell(TrialStep.OPENING);
      contexts.add(opener.call());
    }
    for (int i = 0; i < CONTEXTS; i++) {
      long seed = i;
      Optional<String> mistake = contexts.get(i).enter().apply(cl -> compute(cl, seed));
      if (mistake.isPresent()) {
        ChildReport.tell(Kind.WRONG, mistake.get());
        return false;
      }
      ChildReport.tell(TrialStep.CLOSING);
      contexts.get(i).release().close();
    }
    return true;
  }

  private static Optional<String> compute(OpenCl cl, long seed) {
    ChildReport.tell(TrialStep.BUILDING);
    CLKernel kernel = ExactKernel.build(cl);
    ChildReport.tell(TrialStep.COMPUTING);
    return ExactKernel.check(cl, kernel, seed);
  }

  private static Opened open(Lease lease) {
    Context<OpenCl> context = lease.openContext();
    ChildReport.tellFactory(context.factory().toString());
    context.quirks().forEach(ChildReport::tell);
    ChildReport.tellPlatform(context.call(cl -> cl.device().getPlatform().getName()));
    return new Opened(work -> context.call(work::apply), context);
  }

  private static Opened openBare(Rigbay rigbay, Lease lease, String driver) {
    NativeContext<OpenCl> context =
        rigbay
            .service(OpenClDrivers.class)
            .orElseThrow()
            .open(new BareOpening(lease.device(), driver));
    // The runtime's contexts have nothing to do on leaving.
    return new Opened(work -> work.apply(context.enter()), context::release);
  }
}
