// Prints a C file that compiles only if the binding's structs and constants are those of the C headers.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Hantei;

static class Layouts
{
    /// <summary>The structs whose C names would clash with Unity's, or read badly.</summary>
    static readonly Dictionary<Type, string> renamed = new Dictionary<Type, string>
    {
        [typeof(BodyPose)] = "pose", [typeof(HalfSpace)] = "plane", [typeof(RaySegment)] = "ray",
        [typeof(MatchEvent)] = "event", [typeof(Relay)] = "relay_def", [typeof(AttackValues)] = "values",
        [typeof(WeaponBounds)] = "bounds",
    };

    static readonly Dictionary<Type, string> prefixes = new Dictionary<Type, string>
    {
        [typeof(LogLevel)] = "LOG_", [typeof(PoseFlags)] = "POSE_", [typeof(Role)] = "ROLE_",
        [typeof(Claim)] = "CLAIM_", [typeof(Reason)] = "REASON_", [typeof(ContactKind)] = "CONTACT_",
        [typeof(MatchEventType)] = "EVENT_", [typeof(WeaponKind)] = "WEAPON_", [typeof(Targets)] = "TARGETS_",
    };

    static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    static void Assert(string condition) => Console.WriteLine($"_Static_assert({condition}, \"{condition}\");");

    static int SizeOf(Type type) =>
        type.IsPointer ? IntPtr.Size : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

    static void PrintStruct(Type type)
    {
        string name = "hantei_" + (renamed.TryGetValue(type, out string other) ? other : Snake(type.Name));
        Assert($"sizeof({name}) == {Marshal.SizeOf(type)}");
        FieldInfo[] fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
        foreach (FieldInfo field in fields)
        {
            string member = $"(({name}*)0)->{Snake(field.Name)}";
            Assert($"offsetof({name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}");
            Assert($"sizeof({member}) == {SizeOf(field.FieldType)}");
            Assert($"_Generic({member}, double: 1, default: 0) == {(field.FieldType == typeof(double) ? 1 : 0)}");
        }
        // A field that C alone has, even in what was padding, is then a missing initialiser.
        Console.WriteLine($"void whole_{name}(void) {{ (void)({name}){{{string.Join(", ", fields.Select(Zero))}}}; }}");
    }

    static string Zero(FieldInfo field)
    {
        Type type = field.FieldType;
        if (type.IsPrimitive || type.IsEnum || type.IsPointer) return "0";
        var inner = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
        return "{" + string.Join(", ", inner.Select(Zero)) + "}";
    }

    static void PrintConstants(Type type)
    {
        prefixes.TryGetValue(type, out string prefix);
        foreach (FieldInfo field in type.GetFields(BindingFlags.Static | BindingFlags.Public))
        {
            long value = Convert.ToInt64(field.GetRawConstantValue());
            Assert($"(uint64_t)HANTEI_{prefix}{Snake(field.Name).ToUpperInvariant()} == {(ulong)value}ULL");
        }
    }

    static void Main()
    {
        Console.WriteLine("#include <hantei/hantei.h>");
        var managed = new[] { typeof(Scene), typeof(HostOptions) };
        foreach (Type type in typeof(Game).Assembly.GetTypes().Where(type => type.Namespace == "Hantei" && !type.IsNested).Except(managed))
        {
            if (type.IsEnum || type == typeof(Constants)) PrintConstants(type);
            else if (type.IsValueType) PrintStruct(type);
        }
    }
}
