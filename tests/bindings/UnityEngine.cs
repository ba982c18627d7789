// Stand-ins for the few of Unity's members that the binding uses, so that it compiles and runs without Unity.
// A transform here has only its place in the world: moving one does not move its children.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

        public static Vector3 Lerp(Vector3 a, Vector3 b, float t) =>
            new Vector3(a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }

        public static Quaternion Lerp(Quaternion a, Quaternion b, float t)
        {
            float s = 1 - t;
            if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) t = -t;
            var q = new Quaternion(a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t);
            float length = (float)Math.Sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
            return new Quaternion(q.x / length, q.y / length, q.z / length, q.w / length);
        }
    }

    public class Object
    {
        public string name;
    }

    public class Component : Object
    {
        public Transform transform;

        public T[] GetComponentsInChildren<T>(bool includeInactive) => transform.Below().OfType<T>().ToArray();

        public void GetComponentsInChildren<T>(bool includeInactive, List<T> result)
        {
            result.Clear();
            result.AddRange(GetComponentsInChildren<T>(includeInactive));
        }
    }

    public class Transform : Component
    {
        public Vector3 position, lossyScale = new Vector3(1, 1, 1);
        public Quaternion rotation = new Quaternion(0, 0, 0, 1);
        /// <summary>Not Unity's: the child transforms, and the other components of the same object.</summary>
        public readonly List<Component> Attached = new List<Component>();

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation)
        {
            this.position = position;
            this.rotation = rotation;
        }

        internal IEnumerable<Component> Below() =>
            Attached.SelectMany(each => (each as Transform)?.Below() ?? new[] { each }).Prepend(this);
    }

    public class CapsuleCollider : Component
    {
        public Vector3 center;
        public int direction;
        public float height, radius;
    }

    public class Renderer : Component
    {
        public bool forceRenderingOff;
    }

    public class TextAsset : Object
    {
        public byte[] bytes;
    }

    /// <summary>Unlike Unity's, it starts disabled, so that a test can fill it in as the inspector would.</summary>
    public class MonoBehaviour : Component
    {
        bool isEnabled, isAwake;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                if (value == isEnabled) return;
                if (!isAwake) Message("Awake")?.Invoke();
                isAwake = true;
                isEnabled = value;
                Message(value ? "OnEnable" : "OnDisable")?.Invoke();
            }
        }

        /// <summary>Not Unity's: the private method that the engine would call, or null.</summary>
        public Action Message(string method) =>
            (Action)GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)?.CreateDelegate(typeof(Action), this);
    }

    public static class Time
    {
        public static float deltaTime;
    }

    public static class Debug
    {
        public static bool isDebugBuild = true;
        /// <summary>Not Unity's: what LogError was given.</summary>
        public static readonly List<string> Errors = new List<string>();

        public static void LogWarning(object message) => Console.WriteLine(message);
        public static void LogError(object message, Object context) => Errors.Add(message.ToString());
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) { this.order = order; }
        public int order { get; }
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public sealed class DisallowMultipleComponent : Attribute { }
}
