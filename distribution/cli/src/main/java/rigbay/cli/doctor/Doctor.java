package rigbay.cli.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rigbay.api.BusyException;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.Devices;
import rigbay.api.Lease;
import rigbay.api.OpenCl;
import rigbay.api.Quarantine;
import rigbay.api.Request;
import rigbay.api.RigbayException;
import rigbay.api.Usage;
import rigbay.cli.doctor.Diagnosis.Result;
import rigbay.embed.Rigbay;
import rigbay.internal.files.FileTree;
import rigbay.internal.sharing.SharingMemory;
import rigbay.spi.Settings;

/** Examines devices, and quarantines or frees them by what it finds. */
final class Doctor {
  private static final Duration STEP = Duration.ofSeconds(30);
  private static final Duration DISCOVERY = Duration.ofSeconds(30);
  private static final Duration JVM_START = Duration.ofMinutes(1);

  /** A user's impatience must not quarantine a device. */
  private static final Duration SHORTEST_HANG = Duration.ofSeconds(10);

  /** A sound card refuses once it is full, or in an exclusive mode has a process. */
  private static final String OCCUPIED =
      "the card is in use with no lease, which may be the cause; end what 'rigbay status' shows"
          + " there and run doctor again, or else quarantine it yourself";

  private final Devices devices;
  private final Settings settings;
  private final UserSetUp setUp;
  private final Duration toStart;
  private final Duration forStep;
  private final Set<String> sharingFailures = new HashSet<>();

  Doctor(Rigbay rigbay) {
    devices = rigbay.devices();
    setUp = new UserSetUp(rigbay.plugins().drivers());
    settings = rigbay.service(Settings.class).orElseThrow();
    toStart = settings.duration("rigbay.probe.timeout", DISCOVERY).plus(JVM_START);
    forStep = settings.duration("rigbay.doctor.timeout", STEP);
  }

  Duration forStep() {
    return forStep;
  }

  /** Leases the device for as long as that takes, unless it is busy. */
  Diagnosis examine(DeviceStatus status) throws InterruptedException {
    Device device = status.device();
    if (status.state() == DeviceStatus.State.MISSING) {
      return Diagnosis.untried(
          device,
          Result.MISSING,
          status.reason().orElse("its card is not there"),
          Optional.of("check the card and its driver, or run 'rigbay config check'"));
    }
    if (device.endpoint(OpenCl.API.name()).isEmpty()) {
      return Diagnosis.untried(
          device, Result.SKIPPED, "no OpenCL driver lists it", Optional.empty());
    }
    Request request =
        Request.of(device.type())
            .where("name", device.name())
            .includingQuarantined()
            .waitAtMost(Duration.ZERO)
            .forProgram("rigbay doctor");
    boolean occupied = isOccupied(device);
    try (Lease lease = devices.lease(request)) {
      Path scratch = Files.createTempDirectory("rigbay-doctor");
      try {
        return examine(lease, occupied, scratch);
      } finally {
        FileTree.delete(scratch.toFile());
      }
    } catch (BusyException e) {
      String why =
          status.holder().map(holder -> "held by " + holder.caller()).orElse(e.getMessage());
      return Diagnosis.untried(device, Result.BUSY, String.valueOf(why), Optional.empty());
    } catch (RigbayException | IOException e) {
      String why = e instanceof IOException ? e.toString() : String.valueOf(e.getMessage());
      return Diagnosis.untried(device, Result.FAILED, why, Optional.empty());
    }
  }

  private Diagnosis examine(Lease lease, boolean occupied, Path scratch)
      throws IOException, InterruptedException {
    Device device = lease.device();
    ChildReport usual = TrialProcess.run(child(lease, Optional.empty(), scratch), toStart, forStep);
    if (usual.openClFailure().isEmpty()) {
      devices.clearQuarantine(device.fullName(), Quarantine.Cause.FAULT);
      return new Diagnosis(
          device,
          Result.OK,
          Optional.empty(),
          usual.factory(),
          usual.quirks(),
          usual.openGl(),
          Optional.of(usual.sharing()),
          remember(device, usual.sharing()));
    }
    Verdict verdict = tryBare(lease, usual, occupied, scratch);
    if (verdict.result() == Result.FAULTY) {
      devices.quarantine(
          device.fullName(), new Quarantine(Quarantine.Cause.FAULT, verdict.finding()));
    }
    return new Diagnosis(
        device,
        verdict.result(),
        Optional.of(verdict.finding()),
        usual.factory(),
        usual.quirks(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(verdict.advice()));
  }

  /** Of several drivers that the first try may have used, it was one that fails as that did. */
  private Verdict tryBare(Lease lease, ChildReport usual, boolean occupied, Path scratch)
      throws IOException, InterruptedException {
    Duration patience = forStep.compareTo(SHORTEST_HANG) > 0 ? forStep : SHORTEST_HANG;
    TrialFailure first = usual.openClFailure().orElseThrow();
    List<Verdict> unlike = new ArrayList<>();
    for (String driver : usual.drivers(lease.device())) {
      ProcessBuilder again = child(lease, Optional.of(driver), scratch);
      List<String> tuning = setUp.plain(again.environment(), scratch);
      Optional<TrialFailure> bare = TrialProcess.run(again, toStart, patience).openClFailure();
      Optional<String> handicap =
          setUp
              .handicap(lease.device(), scratch)
              .or(
                  () ->
                      bare.filter(it -> occupied && it.kind() == TrialFailure.Kind.REFUSED)
                          .map(it -> OCCUPIED));
      Verdict verdict = Verdict.of(driver, first, bare, tuning, handicap);
      if (bare.filter(first::isLike).isPresent()) {
        return verdict;
      }
      unlike.add(verdict);
    }
    return unlike.stream()
        .filter(verdict -> verdict.result() != Result.FAULTY)
        .findFirst()
        .orElse(unlike.get(0));
  }

  /** Returns whether a device is in use with no lease. */
  private boolean isOccupied(Device device) throws InterruptedException {
    return devices.statusWithUsage().devices().stream()
        .filter(each -> each.device().isCalled(device.fullName()))
        .flatMap(each -> each.usage().stream())
        .anyMatch(Usage::unleased);
  }

  /** Keeps hosts from sharing where it failed, and returns advice on that. */
  private Optional<String> remember(Device device, SharingResult sharing) {
    var memory = new SharingMemory(settings.cacheFolder());
    try {
      if (sharing.outcome() == SharingResult.Outcome.WORKS) {
        // Cards of one model share a memory, and one's pass must not undo another's failure.
        if (memory.failure(device).filter(sharingFailures::contains).isEmpty()) {
          memory.forget(device);
        }
      } else if (sharing.outcome() == SharingResult.Outcome.FAILS) {
        memory.rememberFailure(device, sharing.why());
        sharingFailures.add(sharing.why());
      }
    } catch (IOException e) {
      return Optional.of("this could not be remembered (" + e + "); check RIGBAY_CACHE");
    }
    return memory
        .failure(device)
        .map(why -> "frames are copied until the driver changes, or doctor sees sharing work");
  }

  private ProcessBuilder child(Lease lease, Optional<String> bareDriver, Path scratch) {
    ProcessBuilder child =
        lease.applyTo(DeviceTrial.command(lease.device().type(), bareDriver, scratch));
    child.environment().put("RIGBAY_CACHE", settings.cacheFolder().toString());
    settings
        .get("rigbay.config")
        .ifPresent(files -> child.environment().put("RIGBAY_CONFIG", files));
    return child;
  }
}
