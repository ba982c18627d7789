// The few of Unity's members that the binding uses, so that its conversions compile and run without Unity.

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    public class Transform
    {
        public Vector3 position, lossyScale;
        public Quaternion rotation;
    }

    public class CapsuleCollider
    {
        public Vector3 center;
        public int direction;
        public float height, radius;
        public Transform transform;
    }
}
