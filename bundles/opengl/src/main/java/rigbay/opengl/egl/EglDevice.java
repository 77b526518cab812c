package rigbay.opengl.egl;

import com.sun.jna.Native;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import rigbay.api.Device;
import rigbay.api.Endpoint;
import rigbay.internal.identity.Identities;
import rigbay.opengl.system.GlLibrary;

/** A device as EGL lists it, with what it tells of its card. */
public record EglDevice(
    long handle, Optional<String> uuid, Optional<String> pci, boolean software) {
  private static final int MOST = 256;
  private static final int DRM_DEVICE_FILE = 0x3233;
  private static final int DRM_RENDER_NODE_FILE = 0x3377;
  private static final int CUDA_DEVICE = 0x323A;
  private static final int DEVICE_UUID = 0x335C;
  private static final int PLATFORM_DEVICE = 0x313F;

  /** Lists the devices of all installed drivers. It starts none of them. */
  public static List<EglDevice> all() {
    var handles = new long[MOST];
    var count = new int[1];
    Egl.require("eglQueryDevicesEXT", MOST, handles, count);
    return LongStream.of(handles).limit(count[0]).mapToObj(EglDevice::of).toList();
  }

  /**
   * Where both have an address that decides, as drivers need not agree on a card's UUID. A part of
   * a card has the address of all the others.
   */
  public boolean is(Device card) {
    return (pci.isPresent()
            && card.pci().isPresent()
            && card.property(Endpoint.DEVICE_PART).isEmpty())
        ? pci.equals(card.pci())
        : (uuid.isPresent() && uuid.equals(card.uuid()));
  }

  /**
   * Starts its driver. EGL has one display for each device in a process, which the host may be
   * using too, so Rigbay never terminates it.
   */
  long display() {
    long display = Egl.handle("eglGetPlatformDisplayEXT", PLATFORM_DEVICE, handle, null);
    if (display == 0) {
      throw Egl.failure("eglGetPlatformDisplayEXT");
    }
    Egl.require("eglInitialize", display, null, null);
    return display;
  }

  private static EglDevice of(long handle) {
    List<String> has = List.of(text(handle, Egl.EXTENSIONS).orElse("").split(" "));
    Optional<String> uuid =
        has.contains("EGL_EXT_device_persistent_id") ? uuid(handle) : Optional.empty();
    Optional<String> pci = Optional.empty();
    if (has.contains("EGL_EXT_device_drm_render_node")) {
      pci = text(handle, DRM_RENDER_NODE_FILE).flatMap(EglDevice::addressOfNode);
    }
    if (pci.isEmpty() && has.contains("EGL_EXT_device_drm")) {
      pci = text(handle, DRM_DEVICE_FILE).flatMap(EglDevice::addressOfNode);
    }
    if (pci.isEmpty() && uuid.isEmpty() && has.contains("EGL_NV_device_cuda")) {
      pci = addressFromCuda(handle);
    }
    return new EglDevice(handle, uuid, pci, has.contains("EGL_MESA_device_software"));
  }

  private static Optional<String> text(long handle, int query) {
    return Egl.text("eglQueryDeviceStringEXT", handle, query);
  }

  private static Optional<String> uuid(long handle) {
    var bytes = new byte[16];
    if (!Egl.succeeds("eglQueryDeviceBinaryEXT", handle, DEVICE_UUID, 16, bytes, new int[1])) {
      return Optional.empty();
    }
    return Identities.uuid(HexFormat.of().formatHex(bytes));
  }

  private static Optional<String> addressOfNode(String node) {
    Path link = Path.of("/sys/class/drm", new File(node).getName(), "device");
    try {
      return Identities.pci(link.toRealPath().toFile().getName());
    } catch (IOException notInSysfs) {
      return Optional.empty();
    }
  }

  /** EGL's number counts in this process's own list of CUDA's, so only that can explain it. */
  private static Optional<String> addressFromCuda(long handle) {
    var number = new long[1];
    if (!Egl.succeeds("eglQueryDeviceAttribEXT", handle, CUDA_DEVICE, number)) {
      return Optional.empty();
    }
    var text = new byte[32];
    Object[] query = {text, text.length, (int) number[0]};
    return GlLibrary.CUDA.isInstalled()
            && (int) GlLibrary.CUDA.call("cuInit", 0) == 0
            && (int) GlLibrary.CUDA.call("cuDeviceGetPCIBusId", query) == 0
        ? Identities.pci(Native.toString(text))
        : Optional.empty();
  }
}
