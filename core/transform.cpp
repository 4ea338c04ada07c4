// The only file that includes Eigen, whose layouts and build time are thereby kept from everyone else.
// It computes in double and rounds once.
#include <Eigen/Geometry>

#include <tessera/core/error.h>
#include <tessera/core/host_math.h>
#include <tessera/core/transform.h>

#include "core/parallel/float_environment.h"

namespace tessera {
namespace {

Eigen::Vector3d widened(Vec3f v) { return {v.x, v.y, v.z}; }

Eigen::Matrix4d widened(const Mat4f& m) {
    Eigen::Matrix4d result;
    for (int c = 0; c < 4; ++c) {
        for (int r = 0; r < 4; ++r) result(r, c) = m.column[c][r];
    }
    return result;
}

Mat4f rounded(const Eigen::Matrix4d& m) {
    Mat4f result;
    for (int c = 0; c < 4; ++c) {
        for (int r = 0; r < 4; ++r) result.column[c][r] = static_cast<float>(m(r, c));
    }
    return result;
}

Mat4f affine(const Eigen::Matrix3d& linear, const Eigen::Vector3d& translation) {
    Eigen::Matrix4d m = Eigen::Matrix4d::Identity();
    m.topLeftCorner<3, 3>() = linear;
    m.topRightCorner<3, 1>() = translation;
    return rounded(m);
}

// Eigen's AngleAxis would call the C library's sine.
Eigen::Quaterniond turn(double degrees, const Eigen::Vector3d& axis) {
    const auto [sine, cosine] = host::sin_cos_degrees(degrees / 2);
    return {cosine, axis.x() * sine, axis.y() * sine, axis.z() * sine};
}

}  // namespace

Quaternion euler_rotation(Vec3f degrees) {
    const DefaultFloatEnvironment environment;
    const Eigen::Quaternionf q = (turn(degrees.y, Eigen::Vector3d::UnitY()) *
                                  turn(degrees.x, Eigen::Vector3d::UnitX()) * turn(degrees.z, Eigen::Vector3d::UnitZ()))
                                     .cast<float>();
    return {q.x(), q.y(), q.z(), q.w()};
}

Mat4f Transform::matrix() const {
    const DefaultFloatEnvironment environment;
    const Eigen::Quaterniond q(rotation.w, rotation.x, rotation.y, rotation.z);
    return affine(q.normalized().toRotationMatrix() * widened(scale).asDiagonal(), widened(position));
}

Mat4f look_at(Vec3f eye, Vec3f target, Vec3f up) {
    const DefaultFloatEnvironment environment;
    if (eye == target) throw Error("it looks at its own position, which gives no direction");
    const Eigen::Vector3d back = (widened(eye) - widened(target)).normalized();
    Eigen::Vector3d right = widened(up).normalized().cross(back);
    for (const Vec3f stand_in : {Vec3f{0, 0, -1}, Vec3f{0, 1, 0}}) {
        if (right.squaredNorm() < 1e-12) right = widened(stand_in).cross(back);
    }
    right.normalize();
    Eigen::Matrix3d axes;
    axes << right, back.cross(right), back;
    return affine(axes, widened(eye));
}

Mat4f perspective(float fov, float aspect, float near, float far) {
    const DefaultFloatEnvironment environment;
    const double focal_length = 1 / host::tan_degrees(fov / 2.0);
    const double depth_scale = 1 / (static_cast<double>(near) / far - 1);
    Eigen::Matrix4d m = Eigen::Matrix4d::Zero();
    m(0, 0) = focal_length / aspect;
    m(1, 1) = focal_length;
    m(2, 2) = depth_scale;
    m(2, 3) = depth_scale * near;
    m(3, 2) = -1;
    return rounded(m);
}

Mat4f orthographic(float half_height, float aspect, float near, float far) {
    const DefaultFloatEnvironment environment;
    const double depth_scale = 1 / (static_cast<double>(near) - far);
    const Eigen::Vector3d scale(1.0 / half_height / aspect, 1.0 / half_height, depth_scale);
    return affine(scale.asDiagonal(), {0, 0, depth_scale * near});
}

Mat4f inverse(const Mat4f& m) {
    const DefaultFloatEnvironment environment;
    return rounded(widened(m).inverse());
}

bool is_mirroring(const Mat4f& m) {
    const DefaultFloatEnvironment environment;
    return widened(m).topLeftCorner<3, 3>().determinant() < 0;
}

Mat4f normal_matrix(const Mat4f& m) {
    const DefaultFloatEnvironment environment;
    const Eigen::Matrix3d linear = widened(m).topLeftCorner<3, 3>();
    Eigen::Matrix3d cofactors;
    for (int c = 0; c < 3; ++c) cofactors.col(c) = linear.col((c + 1) % 3).cross(linear.col((c + 2) % 3));
    // Scaled to about one, so that the normals of tiny and huge objects can be normalised in float.
    const double largest = cofactors.cwiseAbs().maxCoeff();
    if (largest > 0) cofactors /= linear.determinant() < 0 ? -largest : largest;
    return affine(cofactors, Eigen::Vector3d::Zero());
}

}  // namespace tessera
